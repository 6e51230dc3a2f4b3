//! The outline of a region: how far left and right it reaches in each row.

use std::collections::VecDeque;
use std::ops::Range;

/// An empty span, whose left stays greater than its right under any realistic shift.
const EMPTY: (i32, i32) = (1 << 29, -(1 << 29));

/// Moving takes constant time and merging takes that of the shorter shape, so packing is
/// near-linear.
#[derive(Default)]
pub(super) struct Shape {
    top: i32,
    shift: i32,
    spans: VecDeque<(i32, i32)>,
}

impl Shape {
    pub(super) fn rows(&self) -> Range<i32> {
        self.top..self.top + self.height()
    }

    pub(super) fn height(&self) -> i32 {
        self.spans.len() as i32
    }

    pub(super) fn translate(&mut self, x: i32, rows: i32) {
        self.shift += x;
        self.top += rows;
    }

    pub(super) fn occupy(&mut self, row: i32, left: i32, right: i32) {
        if self.spans.is_empty() {
            self.top = row;
        }
        while row < self.top {
            self.spans.push_front(EMPTY);
            self.top -= 1;
        }
        let index = (row - self.top) as usize;
        if index >= self.spans.len() {
            self.spans.resize(index + 1, EMPTY);
        }
        let span = &mut self.spans[index];
        *span = (span.0.min(left - self.shift), span.1.max(right - self.shift));
    }

    pub(super) fn merge(&mut self, mut other: Shape) {
        if other.height() > self.height() {
            std::mem::swap(self, &mut other);
        }
        for row in other.rows() {
            if let Some((left, right)) = other.span(row) {
                self.occupy(row, left, right);
            }
        }
    }

    /// The leftmost and rightmost points in `rows`, unless those are empty.
    pub(super) fn extent(&self, rows: Range<i32>) -> Option<(i32, i32)> {
        rows.filter_map(|row| self.span(row)).reduce(hull)
    }

    /// The shifts that put `other` just left and just right of this shape, if they share a row.
    pub(super) fn clearance(&self, other: &Shape) -> Option<(i32, i32)> {
        let shared = self.top.max(other.top)..self.rows().end.min(other.rows().end);
        let spans = shared.filter_map(|row| self.span(row).zip(other.span(row)));
        spans.map(|(span, other)| (span.0 - other.1, span.1 - other.0)).reduce(hull)
    }

    fn span(&self, row: i32) -> Option<(i32, i32)> {
        let &(left, right) = self.spans.get(usize::try_from(row - self.top).ok()?)?;
        (left <= right).then(|| (left + self.shift, right + self.shift))
    }
}

fn hull(a: (i32, i32), b: (i32, i32)) -> (i32, i32) {
    (a.0.min(b.0), a.1.max(b.1))
}
