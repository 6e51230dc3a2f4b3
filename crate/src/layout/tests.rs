//! Checks the promises of a layout on seeded random graphs, and the look of common shapes.

use super::*;
use crate::graph::random::Random;
use crate::graph::{Graph, LoopForest};

#[test]
fn random_graphs_keep_every_promise() {
    for seed in 0..1500 {
        let mut random = Random(seed);
        let graph = random.graph(if seed % 10 == 0 { 70 } else { 20 });
        let mut pairs: Vec<_> = graph.edges().collect();
        let count = graph.len() as u32;
        if seed % 4 == 0 {
            let switch = random.below(count);
            pairs.extend(graph.nodes().filter(|_| random.below(2) == 0).map(|to| (switch, to)));
        }
        crate::sorting::Order::order(&mut pairs[..]);
        pairs.dedup();
        // Equal sizes make lines coincide, which is the hard case for keeping them apart.
        let variety = [1, 3, 40][seed as usize % 3];
        let node = |_| Node {
            width: 80 + 12 * random.below(variety) as i32,
            height: 30 + 9 * random.below(variety) as i32,
            is_output: false,
            is_return: random.below(2) == 0,
        };
        let nodes: Vec<_> = graph.nodes().map(node).collect();
        let edge = |&(from, to)| {
            let class = random.below(5).saturating_sub(2) as u8;
            Edge { from, to, class, is_aside: false, label_width: 8 * random.below(3) as i32 }
        };
        let edges: Vec<_> = pairs.iter().map(edge).collect();
        let drawn = layout(&nodes, &edges);
        assert_clear(&edges, &drawn, seed);
        assert_lines_apart(&edges, &drawn, seed);
        assert_reads_downward(&Graph::new(nodes.len(), pairs), &drawn, seed);
    }
}

#[test]
fn a_diamond_keeps_its_order_and_its_spine() {
    let drawn = plain(4, [(0, 2), (0, 1), (1, 3), (2, 3)]);
    let [top, second, first, join] = [0, 1, 2, 3].map(|node| drawn.boxes[node][0]);
    assert!(first < top && top < second);
    assert_eq!(top, join);
}

#[test]
fn a_loop_is_a_column_with_its_back_edge_on_the_left() {
    let drawn = plain(5, [(0, 1), (1, 2), (1, 4), (2, 3), (3, 1)]);
    assert!(drawn.boxes.is_sorted_by(|a, b| a[0] == b[0] && a[1] < b[1]));
    assert!(drawn.routes[4].is_back && drawn.routes[4].points[2][0] < drawn.boxes[0][0]);
    assert!(drawn.routes[2].points[2][0] > drawn.boxes[0][0] + drawn.boxes[0][2]);
}

#[test]
fn cases_that_fall_through_share_one_lane() {
    let drawn = plain(9, (1..9).map(|case| (0, case)).chain((1..8).map(|case| (case, case + 1))));
    let lane = |case: usize| drawn.routes[case].points[2][0];
    // The last case is the return, which stands apart.
    assert!((2..7).all(|case| lane(case) == lane(1)));
}

#[test]
fn a_return_lies_below_a_longer_dead_end() {
    let drawn = plain(5, [(0, 4), (0, 1), (1, 2), (2, 3)]);
    assert!(drawn.boxes[4][1] > drawn.boxes[3][1]);
}

#[test]
fn the_exits_of_a_loop_nest_without_crossing() {
    // Blocks 0 to 5 are the loop, and each leaves it for a block of its own.
    let drawn = plain(13, (0..6).flat_map(|n| [(n, (n + 1) % 6), (n, n + 6), (n + 6, 12)]));
    let exits: Vec<Vec<_>> =
        drawn.routes[1..].iter().step_by(3).map(|r| segments(r).collect()).collect();
    for (index, exit) in exits.iter().enumerate() {
        let earlier = exits[..index].concat();
        assert!(!exit.iter().any(|&a| earlier.iter().any(|&b| overlap(a, b))), "exit {index}");
    }
}

#[test]
fn no_edge_runs_through_the_label_of_a_case() {
    let edge = |from, to, label_width| Edge { from, to, class: 0, is_aside: false, label_width };
    for label_width in (6..120).step_by(6) {
        let cases = (1..6).map(|case| edge(0, case, label_width));
        let edges: Vec<_> = cases.chain([edge(3, 4, 0), edge(5, 4, 0)]).collect();
        let drawn = layout(
            &[Node { width: 300, height: 50, is_output: false, is_return: false }; 6],
            &edges,
        );
        for Route { label: [x, y], .. } in &drawn.routes[..5] {
            let mut all = drawn.routes.iter().flat_map(segments);
            assert!(!all.any(|line| overlap(line, [*x, y - 4, label_width, 8])), "{label_width}");
        }
    }
}

#[test]
fn lines_into_one_block_do_not_cross() {
    // Three arms of different lengths meet in block 8.
    let arms = [(0, 1), (0, 2), (0, 3), (1, 4), (2, 5), (5, 6), (3, 7), (4, 8), (6, 8), (7, 8)];
    let drawn = plain(9, arms);
    let ends: Vec<_> = drawn.routes[7..].iter().map(|route| route.points.last()).collect();
    assert_eq!(ends, [ends[0]; 3]);
}

#[test]
fn a_complete_graph_keeps_its_lines_apart() {
    let pairs: Vec<_> = (0..24).flat_map(|from| (0..24).map(move |to| (from, to))).collect();
    let edge = |&(from, to)| Edge { from, to, class: 0, is_aside: false, label_width: 12 };
    let edges: Vec<_> = pairs.iter().map(edge).collect();
    let node = Node { width: 200, height: 100, is_output: false, is_return: false };
    let drawn = layout(&[node; 24], &edges);
    assert_clear(&edges, &drawn, 0);
    assert_lines_apart(&edges, &drawn, 0);
}

#[test]
fn a_wide_switch_wraps() {
    let drawn = plain(2002, (1..=2000).flat_map(|case| [(0, case), (case, 2001)]));
    assert!(drawn.width < 4 * drawn.height && drawn.height < 4 * drawn.width);
}

#[test]
fn chains_and_ladders_stay_narrow() {
    assert!(plain(50_000, (1..50_000).map(|node| (node - 1, node))).width < 300);
    let rung = |n: u32| [(n, n + 1), (n, n + 3), (n + 1, n + 2), (n + 2, 900)];
    assert!(plain(901, (0..900).step_by(3).flat_map(rung)).width < 1500);
}

#[test]
fn columns_and_strips_keep_boxes_and_lines_apart() {
    let mut cut = 0;
    for seed in 0..300 {
        let mut random = Random(seed);
        let mut pairs: Vec<_> = random.graph(40).edges().collect();
        crate::sorting::Order::order(&mut pairs[..]);
        pairs.dedup();
        let node = |_| Node {
            width: 80 + 12 * random.below(9) as i32,
            height: 38 + 21 * random.below(3) as i32,
            is_output: false,
            is_return: false,
        };
        let nodes: Vec<_> = (0..40).map(node).collect();
        let edge = |(from, to)| {
            let class = [0, 2, 3][random.below(3) as usize];
            Edge { from, to, class, is_aside: false, label_width: 0 }
        };
        let edges: Vec<_> = pairs.into_iter().map(edge).collect();
        let rows = layout(&nodes, &edges);
        let columns = columns::in_columns(rows.clone(), [3000, 600]);
        cut += usize::from(columns != rows);
        assert_clear(&edges, &columns, seed);
        assert_lines_apart(&edges, &columns, seed);

        let strips = strips::in_strips(&nodes, &edges, [3000, 600]);
        assert_lines_apart(&edges, &strips, seed);
        for (edge, route) in edges.iter().zip(&strips.routes) {
            let touches = |node: u32, [x, y]: [i32; 2]| {
                overlap(strips.boxes[node as usize], [x - 1, y - 1, 2, 2])
            };
            assert!(touches(edge.from, route.points[0]), "seed {seed}");
            assert!(touches(edge.to, route.points[route.points.len() - 1]), "seed {seed}");
            for segment in segments(route) {
                assert!(!strips.boxes.iter().any(|&block| overlap(segment, block)), "seed {seed}");
            }
        }
    }
    assert!(cut > 100, "only {cut} layouts were cut");
}

#[test]
fn nothing_has_a_layout() {
    assert!(layout(&[], &[]).boxes.is_empty());
}

/// Equal boxes, of which the last returns.
fn plain(count: usize, pairs: impl IntoIterator<Item = (u32, u32)>) -> Layout {
    let node =
        |index| Node { width: 200, height: 100, is_output: false, is_return: index + 1 == count };
    let edge = |(from, to)| Edge { from, to, class: 0, is_aside: false, label_width: 0 };
    layout(&Vec::from_iter((0..count).map(node)), &Vec::from_iter(pairs.into_iter().map(edge)))
}

fn overlap(a: [i32; 4], b: [i32; 4]) -> bool {
    a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3]
}

fn segments(route: &Route) -> impl Iterator<Item = [i32; 4]> {
    route.points.windows(2).map(|pair| {
        let ([x1, y1], [x2, y2]) = (pair[0], pair[1]);
        [x1.min(x2), y1.min(y2), (x1 - x2).abs(), (y1 - y2).abs()]
    })
}

fn assert_clear(edges: &[Edge], drawn: &Layout, seed: u64) {
    let in_frame = |[x, y, width, height]: [i32; 4]| {
        x > 0 && y > 0 && x + width < drawn.width && y + height < drawn.height
    };
    for (index, &rectangle) in drawn.boxes.iter().enumerate() {
        assert!(in_frame(rectangle), "seed {seed}");
        assert!(
            !drawn.boxes[..index].iter().any(|&other| overlap(rectangle, other)),
            "seed {seed}"
        );
    }
    for (edge, route) in edges.iter().zip(&drawn.routes) {
        let (from, to) = (drawn.boxes[edge.from as usize], drawn.boxes[edge.to as usize]);
        let (start, end) = (route.points[0], route.points[route.points.len() - 1]);
        assert_eq!((start[1], end[1]), (from[1] + from[3], to[1]), "seed {seed}");
        assert!(from[0] < start[0] && start[0] < from[0] + from[2], "seed {seed}");
        assert!(to[0] < end[0] && end[0] < to[0] + to[2], "seed {seed}");
        for segment in segments(route) {
            assert!(in_frame(segment) && (segment[2] == 0) != (segment[3] == 0), "seed {seed}");
            assert!(!drawn.boxes.iter().any(|&block| overlap(segment, block)), "seed {seed}");
        }
    }
}

fn assert_lines_apart(edges: &[Edge], drawn: &Layout, seed: u64) {
    let along = |a: [i32; 4], b: [i32; 4], axis: usize| {
        a[1 - axis] == b[1 - axis]
            && (a[axis] + a[axis + 2]).min(b[axis] + b[axis + 2]) > a[axis].max(b[axis])
    };
    for (index, (a, route)) in edges.iter().zip(&drawn.routes).enumerate() {
        for (b, other) in edges[..index].iter().zip(&drawn.routes) {
            let bundled = a.class == b.class && (a.from == b.from || a.to == b.to);
            let shared = |p| segments(other).any(|q| along(p, q, 0) || along(p, q, 1));
            assert!(bundled || !segments(route).any(shared), "seed {seed}: {route:?} {other:?}");
        }
    }
}

fn assert_reads_downward(graph: &Graph, drawn: &Layout, seed: u64) {
    let sources = graph.nodes().filter(|&node| node == 0 || graph.predecessors(node).is_empty());
    let forest = LoopForest::of_cycles(graph, sources.chain(graph.nodes()));
    let top = |node: u32| drawn.boxes[node as usize][1];
    for ((from, to), route) in graph.edges().zip(&drawn.routes) {
        let mut around = forest.loops().filter(|&id| forest.contains(id, from));
        assert_eq!(route.is_back, around.clone().any(|id| forest.header(id) == to), "seed {seed}");
        assert_eq!(route.is_back, top(to) <= top(from), "seed {seed}");
        if let Some(left) = around.find(|&id| !route.is_back && !forest.contains(id, to)) {
            assert!(forest.blocks(left).iter().all(|&node| top(node) < top(to)), "seed {seed}");
        }
    }
}
