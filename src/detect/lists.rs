//! Lists of balls, linked through one array, and reading several of them at once.

use prefetch_index::prefetch_index as fetch;

use super::line::BATCH;

/// Ends a list.
const END: u32 = u32::MAX >> 1;

/// Marks the head of a list of more than one ball. Most have one or none, and need no second read.
const MORE: u32 = !END;

/// Each ball is in one list at most.
#[derive(Clone, Debug)]
pub struct Lists {
    heads: Vec<u32>,
    next: Vec<u32>,
}

/// A ball, and the others in the lists around it. It has room for a batch less than its `SIZE`.
pub struct Ring<const SIZE: usize = 64> {
    balls: [u32; SIZE],
    count: usize,
}

impl Ring {
    /// A ball's ring, yet to be [filled](Lists::fill).
    #[inline]
    pub fn of(index: usize) -> Self {
        Self::sized(index)
    }
}

impl<const SIZE: usize> Ring<SIZE> {
    const MOST: usize = SIZE - BATCH;

    /// The same, of any size.
    #[inline]
    pub fn sized(index: usize) -> Self {
        Self { balls: [index as u32; SIZE], count: 0 }
    }

    #[inline]
    pub fn balls(&self) -> &[u32] {
        &self.balls[..self.count]
    }

    /// Keeps the balls that pass, with no branch to guess wrong. It then has no [`Ring::batches`].
    #[inline(always)]
    pub fn retain(&mut self, passes: impl Fn(usize) -> bool) {
        let mut kept = 0;
        for place in 0..self.count {
            let ball = self.balls[place];
            self.balls[kept] = ball;
            kept += usize::from(passes(ball as usize));
        }
        self.count = kept;
    }

    /// The balls of the ring in batches, the last of which is filled up with the ball in the middle.
    #[inline(always)]
    pub fn batches(&self) -> &[[u32; BATCH]] {
        self.balls[..self.count.next_multiple_of(BATCH)].as_chunks().0
    }
}

impl Lists {
    pub fn new(lists: usize, balls: usize) -> Self {
        Self { heads: vec![END; lists], next: vec![END; balls] }
    }

    pub fn make_room(&mut self, balls: usize) {
        self.next.resize(balls, END);
    }

    #[inline]
    pub fn insert(&mut self, list: usize, ball: usize) {
        self.next[ball] = self.heads[list] & END;
        self.set_head(list, ball as u32);
    }

    #[inline]
    pub fn remove(&mut self, list: usize, ball: usize) {
        let head = self.heads[list] & END;
        if self.heads[list] == head {
            self.heads[list] = END;
        } else if head as usize == ball {
            self.set_head(list, self.next[ball]);
        } else {
            let mut before = head as usize;
            while self.next[before] as usize != ball {
                before = self.next[before] as usize;
            }
            self.next[before] = self.next[ball];
            self.set_head(list, head);
        }
    }

    #[inline]
    fn set_head(&mut self, list: usize, ball: u32) {
        self.heads[list] = ball | if self.next[ball as usize] == END { 0 } else { MORE };
    }

    #[inline]
    pub fn for_each(&self, list: usize, mut visit: impl FnMut(usize)) {
        let mut ball = self.heads[list] & END;
        while ball != END {
            visit(ball as usize);
            ball = self.next[ball as usize];
        }
    }

    /// Puts the balls of these lists in a ring, unless there are too many. Whether a list is empty costs
    /// no wrong guess.
    #[inline(always)]
    pub fn fill<const N: usize, const SIZE: usize>(
        &self,
        Ring { balls, count }: &mut Ring<SIZE>,
        lists: [u32; N],
    ) -> bool {
        let (middle, mut end, mut longer) = (balls[0], 0, 0u32);
        for list in lists {
            let head = self.heads[list as usize];
            balls[end] = head & END;
            longer |= (head >> 31) << end;
            end += usize::from(head != END);
        }
        // Where many lists go on, following them all abreast costs less than guessing where each ends.
        if N > 10 && longer.count_ones() > 2 {
            let mut place = 0;
            while place < end {
                if end == Ring::<SIZE>::MOST {
                    return false;
                }
                let next = self.next[balls[place] as usize];
                balls[end] = next;
                (place, end) = (place + 1, end + usize::from(next != END));
            }
            longer = 0;
        }
        while longer != 0 {
            let mut ball = self.next[balls[longer.trailing_zeros() as usize] as usize];
            longer &= longer - 1;
            while ball != END {
                if end == Ring::<SIZE>::MOST {
                    return false;
                }
                (balls[end], ball) = (ball, self.next[ball as usize]);
                end += 1;
            }
        }
        (balls[end], *count) = (middle, end);
        true
    }

    /// Brings the head of a list into the cache. There need be no such list.
    #[inline]
    pub fn fetch_head(&self, list: usize) {
        fetch(&self.heads, list);
    }

    /// Brings into the cache the `records` of the first balls of three lists, from `first` on.
    #[inline]
    pub fn fetch_records<T>(&self, first: usize, records: &[T]) {
        for &head in self.heads.get(first..first.saturating_add(3)).unwrap_or_default() {
            fetch(records, std::hint::select_unpredictable(head == END, 0, head & END) as usize);
        }
    }
}
