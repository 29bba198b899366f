//! The line between the window and its session. On a desktop the session has a thread. In a browser it has a turn in
//! each frame.

use std::collections::VecDeque;
use std::time::Duration;

use web_time::Instant;

use super::snapshot::Snapshot;
use super::{Goal, Move, News, Request, Session};
use crate::inspector::platform::{Line, TURN};

/// While only the scout or a file has news, a snapshot goes out this often.
const LEISURE: Duration = Duration::from_millis(100);

/// What the session has to say.
#[derive(Default)]
pub struct Mail {
    snapshot: Option<Snapshot>,
    news: Vec<News>,
    /// How many requests are done with.
    done: u64,
    is_scouting: bool,
}

impl Mail {
    /// Takes in mail that came later.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn add(&mut self, later: Self) {
        let earlier = std::mem::replace(self, later);
        self.news.splice(..0, earlier.news);
    }
}

/// The window's end.
pub struct Worker {
    line: Line,
    sent: u64,
    done: u64,
    is_scouting: bool,
}

impl Worker {
    /// Also gives the first snapshot. `wake` is called whenever there is more to collect.
    pub fn start(mut session: Session, wake: impl Fn() + Send + 'static) -> (Self, Snapshot) {
        let first = session.snapshot(true);
        let server = Server {
            session,
            waiting: VecDeque::new(),
            received: 0,
            is_scouting: true,
            published: Instant::now(),
        };
        (Self { line: Line::new(server, wake), sent: 0, done: 0, is_scouting: true }, first)
    }

    pub fn send(&mut self, request: Request) {
        self.sent += 1;
        self.line.send(request);
    }

    /// The latest snapshot, if there is a new one, and the news since the last.
    pub fn collect(&mut self) -> (Option<Snapshot>, Vec<News>) {
        let mail = self.line.collect();
        if mail.snapshot.is_some() {
            (self.done, self.is_scouting) = (mail.done, mail.is_scouting);
        }
        (mail.snapshot, mail.news)
    }

    /// Whether the last snapshot collected shows the effect of every request.
    pub fn is_ready(&self) -> bool {
        self.done == self.sent
    }

    /// Whether more of the future is being worked out, or a file is being made.
    pub fn is_scouting(&self) -> bool {
        self.is_scouting
    }

    /// Whether a fault of ours has ended the session.
    pub fn has_failed(&self) -> bool {
        self.line.is_dead()
    }
}

/// The session's end.
pub struct Server {
    session: Session,
    waiting: VecDeque<Request>,
    received: u64,
    is_scouting: bool,
    published: Instant,
}

impl Server {
    pub fn is_idle(&self) -> bool {
        !self.is_scouting && self.session.goal.is_none() && self.waiting.is_empty()
    }

    pub fn take(&mut self, request: Request) {
        let supersedes_moves = matches!(
            request,
            Request::Stop
                | Request::Open(_)
                | Request::Move(Move::Time(_) | Move::Event(_) | Move::Start)
        );
        if supersedes_moves {
            self.session.goal = None;
            self.waiting.retain(|waiting| !matches!(waiting, Request::Move(_)));
        }
        self.received += 1;
        self.waiting.push_back(request);
    }

    /// One slice of work.
    pub fn turn(&mut self) -> Option<Mail> {
        let Self { session, waiting, .. } = self;
        let (was_asked, deadline) =
            (!waiting.is_empty() || session.goal.is_some(), Instant::now() + TURN);
        let mut is_playing = matches!(session.goal, Some(Goal::Play(..)));
        session.pursue(deadline);
        while let Some(request) =
            waiting.pop_front_if(|next| session.goal.is_none() || matches!(next, Request::Want(_)))
        {
            is_playing = matches!(request, Request::Move(Move::Play(..)));
            session.handle(request);
            session.pursue(deadline);
        }
        let is_moving = session.goal.is_some();
        session.toil(Instant::now() + TURN);
        self.is_scouting = is_moving
            || session.run_mut().scout(Instant::now() + TURN / 4)
            || session.task.is_some();
        if !was_asked && self.is_scouting && self.published.elapsed() < LEISURE {
            return None;
        }
        self.published = Instant::now();
        Some(Mail {
            snapshot: Some(session.snapshot(!is_moving && !is_playing)),
            news: std::mem::take(&mut session.news),
            done: (self.received - waiting.len() as u64).saturating_sub(u64::from(is_moving)),
            is_scouting: self.is_scouting,
        })
    }
}
