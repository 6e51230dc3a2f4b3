//! Cuts a tall layout between rows and sets the parts side by side, as a newspaper does.
//!
//! A line that is cut leaves its column at the bottom, runs up the gutter, and enters the next at
//! the top. The lines of one cut stay in order, so this adds no crossing.

use super::Layout;
use super::fitted::scale;
use crate::sorting::Order;

const MARGIN: i32 = 24;
/// Between the lines in a gutter.
const SPACING: i32 = 7;
/// An empty strip that runs the whole height of a column shrinks to this.
const WIDEST_GAP: i32 = 10;
const BOX_MARGIN: i32 = 10;
/// How many numbers of columns are tried, beside one.
const TRIES: i32 = 8;

/// The layout in the number of columns that comes nearest to fitting `room`, a width and a height.
pub(super) fn in_columns(layout: Layout, room: [i32; 2]) -> Layout {
    let [room_width, room_height] = room.map(i64::from);
    let rows = rows(&layout);
    // Columns as wide as the whole would fit best in this number. Most are narrower.
    let least = (i64::from(layout.height) * room_width
        / (i64::from(layout.width.max(1)) * room_height))
        .isqrt()
        .max(2) as i32;
    // One column reads best, so more must be clearly better.
    let (mut best, mut to_beat) = (None, layout.scale_in(room) * 5 / 4);
    for count in (0..TRIES).map(|step| least + step * (1 + least / TRIES)) {
        let columns = Columns::new(&layout, &cuts(&rows, layout.height, count));
        if scale(columns.size, room) > to_beat {
            to_beat = scale(columns.size, room) * 21 / 20;
            best = Some(columns);
        }
    }
    match best {
        Some(columns) => columns.apply(layout),
        None => layout,
    }
}

/// A height just above a row, and how much a cut there would hurt.
#[derive(Clone, Copy)]
struct Row {
    top: i32,
    cost: i32,
}

fn rows(layout: &Layout) -> Vec<Row> {
    let mut tops: Vec<i32> = layout.boxes.iter().map(|[_, top, ..]| top - 1).collect();
    tops.order();
    tops.dedup();
    let mut steps = vec![0; tops.len() + 1];
    for route in &layout.routes {
        let (mut high, mut low) = (i32::MAX, i32::MIN);
        for &[_, y] in &route.points {
            (high, low) = (high.min(y), low.max(y));
        }
        // A loop should stay in one piece.
        let cost = if route.is_back { 4 } else { 1 };
        steps[tops.partition_point(|top| *top < high)] += cost;
        steps[tops.partition_point(|top| *top < low)] -= cost;
    }
    let (mut rows, mut cost) = (Vec::new(), 0);
    for (top, step) in tops.into_iter().zip(steps) {
        cost += step;
        rows.push(Row { top, cost });
    }
    rows
}

/// The heights at which up to `count` columns of about equal length start.
fn cuts(rows: &[Row], height: i32, count: i32) -> Vec<i32> {
    let mut cuts = vec![rows.first().map_or(0, |row| row.top).min(0)];
    for left in (2..=count).rev() {
        let start = cuts[cuts.len() - 1];
        let length = (height - start) / left;
        let below = &rows[rows.partition_point(|row| row.top <= start).max(1).min(rows.len())..];
        let near = &below
            [..below.len().min(1 + below.partition_point(|row| row.top < start + 2 * length))];
        // One edge fewer is worth a fiftieth of the length.
        let cost = |row: &&Row| {
            50 * i64::from((row.top - start - length).abs())
                + i64::from(row.cost) * i64::from(length)
        };
        cuts.extend(near.iter().min_by_key(cost).map(|row| row.top));
    }
    cuts
}

struct Columns {
    columns: Vec<Column>,
    /// Where each column starts, below the lines that come in from the gutters.
    top: i32,
    size: [i32; 2],
}

/// Positions are those of the layout in one piece, unless they are `new`.
#[derive(Default)]
struct Column {
    start: i32,
    end: i32,
    /// The left and right of all that it holds.
    spans: Vec<(i32, i32)>,
    /// From each position on, how far things move to the right.
    shifts: Vec<(i32, i32)>,
    /// The lines that go on in the next column, from left to right.
    leaving: Vec<i32>,
    new_gutter: i32,
}

impl Columns {
    fn new(layout: &Layout, cuts: &[i32]) -> Columns {
        let mut columns = Vec::new();
        for (index, &start) in cuts.iter().enumerate() {
            let end = cuts.get(index + 1).copied().unwrap_or(layout.height);
            columns.push(Column { start, end, ..Column::default() });
        }
        let mut all = Columns { columns, top: 0, size: [0, 0] };
        for &[x, y, width, _] in &layout.boxes {
            let index = all.index(y);
            all.columns[index].spans.push((x - BOX_MARGIN, x + width + BOX_MARGIN));
        }
        for (x, first, last) in all.lines(layout) {
            for index in first..=last {
                all.columns[index].spans.push((x, x));
                all.columns[index].leaving.extend((index < last).then_some(x));
            }
        }
        let (mut right, mut tallest) = (0, 0);
        for column in &mut all.columns {
            column.leaving.order();
            column.leaving.dedup();
            let gutter = SPACING * column.leaving.len() as i32;
            column.new_gutter = column.pack(right + MARGIN) + MARGIN;
            right = column.new_gutter + gutter;
            all.top = all.top.max(2 * MARGIN + gutter);
            tallest = tallest.max(column.end - column.start + gutter + MARGIN);
        }
        all.size = [right, all.top + tallest];
        all
    }

    /// The position of each vertical line, with its first and last column. A bundle counts once.
    fn lines(&self, layout: &Layout) -> Vec<(i32, usize, usize)> {
        let (mut lines, mut known) = (Vec::new(), rustc_hash::FxHashSet::default());
        for pair in layout.routes.iter().flat_map(|route| route.points.windows(2)) {
            let ([x, from], [_, to]) = (pair[0], pair[1]);
            let line = (x, self.index(from.min(to)), self.index(from.max(to)));
            if from != to && known.insert(line) {
                lines.push(line);
            }
        }
        lines
    }

    fn index(&self, y: i32) -> usize {
        self.columns.partition_point(|column| column.start < y).max(1) - 1
    }

    fn apply(&self, mut layout: Layout) -> Layout {
        for [x, y, ..] in &mut layout.boxes {
            [*x, *y] = self.moved([*x, *y]);
        }
        for route in &mut layout.routes {
            let mut points = vec![self.moved(route.points[0])];
            for pair in route.points.windows(2) {
                let (x, from, to) = (pair[0][0], self.index(pair[0][1]), self.index(pair[1][1]));
                for index in from..to {
                    points.extend(self.detour(index, x));
                }
                for index in (to..from).rev() {
                    points.extend(self.detour(index, x).into_iter().rev());
                }
                points.push(self.moved(pair[1]));
            }
            (route.label, route.points) = (self.moved(route.label), points);
        }
        [layout.width, layout.height] = self.size;
        layout
    }

    fn moved(&self, [x, y]: [i32; 2]) -> [i32; 2] {
        let column = &self.columns[self.index(y)];
        [column.moved(x), y - column.start + self.top]
    }

    /// The corners that take the line at `x` from a column to the next.
    fn detour(&self, index: usize, x: i32) -> [[i32; 2]; 4] {
        let (column, next) = (&self.columns[index], &self.columns[index + 1]);
        let from_left = column.leaving.partition_point(|other| *other < x) as i32;
        let from_right = column.leaving.len() as i32 - 1 - from_left;
        let bottom = self.top + column.end - column.start + SPACING * from_right;
        let gutter = column.new_gutter + SPACING * from_right;
        let top = self.top - MARGIN - SPACING * from_left;
        [[column.moved(x), bottom], [gutter, bottom], [gutter, top], [next.moved(x), top]]
    }
}

impl Column {
    /// Closes up its empty strips, from `left` on. Returns its new right side.
    fn pack(&mut self, left: i32) -> i32 {
        self.spans.order_by(|span| span.0);
        let mut reached = self.spans.first().map_or(0, |span| span.0);
        let mut shift = left - reached;
        self.shifts.push((i32::MIN, shift));
        for &(from, to) in &self.spans {
            if from - reached > WIDEST_GAP {
                shift -= from - reached - WIDEST_GAP;
                self.shifts.push((from, shift));
            }
            reached = reached.max(to);
        }
        reached + shift
    }

    fn moved(&self, x: i32) -> i32 {
        x + self.shifts[self.shifts.partition_point(|(from, _)| *from <= x) - 1].1
    }
}
