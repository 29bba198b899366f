//! Making a picture, a step at a time, so that a window can go on meanwhile.

use super::animation::Animation;
use super::diagram::Diagram;
use super::film::Film;
use super::page::Page;
use super::reel::Reel;
use super::{Format, Picture};
use crate::model::Error;

/// A GIF counts in hundredths of a second.
const FRAME_DELAY: u16 = 4;

pub struct Job<'a> {
    picture: Picture,
    format: Format,
    reel: Reel<'a>,
    film: Film,
    /// When the run begins.
    start: f64,
    /// The steps of this pass through the run: those done, and all.
    steps: [u32; 2],
    /// An animation's second pass. The first finds what the picture must hold.
    second: Option<Frames>,
}

struct Frames {
    diagram: Diagram,
    end: f64,
    seconds: f64,
    sink: Sink,
}

enum Sink {
    Gif(Animation),
    Page(Page),
}

impl<'a> Job<'a> {
    /// If the picture has a time, the run is first played to that in so many `steps`.
    pub fn new(
        picture: Picture,
        reel: Reel<'a>,
        format: Format,
        steps: u32,
    ) -> Result<Self, Error> {
        picture.check(reel.world(), format)?;
        let (start, film) = (reel.view().time, Film::new(&reel, picture.coloring));
        Ok(Self { picture, format, reel, film, start, steps: [0, steps.max(1)], second: None })
    }

    /// The share that is done.
    #[cfg(feature = "window")]
    pub fn progress(&self) -> f32 {
        let share = self.steps[0] as f32 / self.steps[1] as f32;
        match (self.format.is_animated(), &self.second) {
            (false, _) => share,
            (true, None) => 0.2 * share,
            (true, Some(_)) => 0.2 + 0.8 * share,
        }
    }

    pub fn finish(mut self) -> Result<Vec<u8>, Error> {
        loop {
            if let Some(bytes) = self.step()? {
                return Ok(bytes);
            }
        }
    }

    /// The last step gives the bytes of the picture's file.
    pub fn step(&mut self) -> Result<Option<Vec<u8>>, Error> {
        self.steps[0] += 1;
        let ([done, all], start) = (self.steps, self.start);
        let is_last = done == all;
        let Some(Frames { diagram, end, sink, .. }) = &mut self.second else {
            let part = |end: f64| start + (end - start) * f64::from(done) / f64::from(all);
            self.film.run(
                &mut self.reel,
                self.picture.at.map(|end| if is_last { end } else { part(end) }),
            )?;
            return if is_last { self.lay_out() } else { Ok(None) };
        };
        let time = if is_last {
            *end
        } else {
            start + (*end - start) * f64::from(done - 1) / f64::from(all - 1)
        };
        self.film.run(&mut self.reel, Some(time))?;
        let drawing = diagram.draw(&self.reel, &self.film);
        match sink {
            Sink::Gif(animation) => {
                animation.add(&drawing, if is_last { 100 } else { FRAME_DELAY })?
            }
            Sink::Page(page) => page.add(&drawing),
        }
        let finished = self.second.take_if(|_| is_last).map(|frames| match frames.sink {
            Sink::Gif(animation) => animation.finish(),
            Sink::Page(page) => Ok(page.finish(&self.picture.title, frames.seconds)),
        });
        finished.transpose()
    }

    /// Ends the first pass.
    fn lay_out(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let Self { picture, reel, film, start, .. } = self;
        let diagram = Diagram::new(picture, picture.width_as(self.format), reel, film);
        let end = reel.view().time;
        let seconds = picture.duration.unwrap_or((end - *start).clamp(2.0, 12.0));
        let frames =
            if end > *start { (seconds * 100.0) as u32 / u32::from(FRAME_DELAY) } else { 0 };
        let (sink, frames) = match self.format {
            Format::Svg => return Ok(Some(diagram.draw(reel, film).svg().into_bytes())),
            Format::Png => return diagram.draw(reel, film).png().map(Some),
            Format::Gif => (Sink::Gif(Animation::new(diagram.size)?), frames),
            Format::Html => {
                let affordable = Page::MOST_SHAPES / diagram.draw(reel, film).shapes.len().max(1);
                (Sink::Page(Page::default()), frames.min(affordable.max(4) as u32))
            }
        };
        reel.rewind()?;
        *film = Film::new(reel, picture.coloring);
        (self.second, self.steps) = (Some(Frames { diagram, end, seconds, sink }), [0, frames + 1]);
        Ok(None)
    }
}
