//! What a picture remembers of a run as it plays.

use std::collections::BTreeSet;

use super::look::{Coloring, FEW, Scale};
use super::reel::Reel;
use super::region;
use super::trail::Trail;
use crate::math::Vec3;
use crate::math::boxes::Bounds;
use crate::model::{Ball, Error, Event, Partner, Segment, StateView};

/// Up to this many balls have tails.
const MANY: usize = 1000;

pub struct Track {
    pub trail: Trail,
    pub start: Option<Vec3>,
    /// The present segment, which is in the trail up to the time `since`.
    segment: Segment,
    since: f64,
}

/// What has been seen of a run so far.
pub struct Film {
    pub tracks: Vec<Track>,
    /// The points that a ball's trail keeps.
    length: usize,
    pub region: Bounds<3>,
    /// The bonds that have snapped.
    pub snapped: BTreeSet<u32>,
    /// The colours' scale at the start.
    pub scale: Scale,
}

impl Film {
    pub fn new(reel: &Reel, coloring: Coloring) -> Self {
        let state @ StateView { balls, segments, time: since, .. } = reel.view();
        let length = match balls.len() {
            _ if reel.stills().is_some() => 0,
            ..=FEW => 2000,
            count @ ..=MANY => 3 + 512 / count,
            _ => 0,
        };
        let tracks = segments.iter().filter(|_| length > 0).map(|segment| Track {
            trail: Trail::new(length),
            start: Some(segment.position_at(since)).filter(|_| segment.state.in_play()),
            segment,
            since,
        });
        let (region, scale) = (region::of_scene(reel.world(), state), Scale::new(coloring, state));
        Self { tracks: tracks.collect(), length, region, snapped: BTreeSet::new(), scale }
    }

    pub fn run(&mut self, reel: &mut Reel, until: Option<f64>) -> Result<(), Error> {
        let world = reel.world().clone();
        let follow = |track: &mut Track, ball: &Ball, time: f64| {
            track.trail.follow(&world, ball.radius, &track.segment, [track.since, time]);
            track.since = time;
        };
        let seen = |event: &Event| {
            if let Some(Partner::Bond(bond)) = event.partner {
                self.snapped.insert(bond);
            }
        };
        reel.play(until, seen, |index, ball, &segment| {
            if let Some(track) = self.tracks.get_mut(index) {
                follow(track, ball, segment.start);
                track.segment = segment;
            } else if self.length > 0 && index == self.tracks.len() && index < MANY {
                let trail = Trail::new(self.length);
                self.tracks.push(Track { trail, start: None, segment, since: segment.start });
            }
        })?;
        self.snapped.extend(reel.stills().into_iter().flat_map(|recording| recording.snapped()));
        for (track, ball) in self.tracks.iter_mut().zip(reel.view().balls) {
            follow(track, ball, reel.view().time);
        }
        Ok(())
    }
}
