//! Checks each fast algorithm against its definition on seeded random graphs.

use std::collections::BTreeSet;

use super::random::Random;
use super::*;

type Set = BTreeSet<u32>;

fn graphs() -> impl Iterator<Item = Graph> {
    (0..600).map(|seed| Random(seed).graph(20))
}

/// The nodes on paths from `start` that keep to `allowed` nodes.
fn reach(graph: &Graph, start: u32, allowed: impl Fn(u32) -> bool) -> Set {
    let (mut found, mut work) = (Set::new(), vec![start]);
    while let Some(node) = work.pop() {
        if allowed(node) && found.insert(node) {
            work.extend(graph.successors(node));
        }
    }
    found
}

/// For each node, those that cannot be reached without it.
fn dominated(graph: &Graph, root: u32) -> Vec<Set> {
    let all = reach(graph, root, |_| true);
    graph.nodes().map(|cut| &all - &reach(graph, root, |node| node != cut)).collect()
}

#[test]
fn edges_keep_their_order() {
    let graph = Graph::new(3, [(1, 2), (0, 2), (0, 1), (0, 2)]);
    assert_eq!(graph.successors(0), [2, 1, 2]);
    assert_eq!(graph.predecessors(2), [1, 0, 0]);
    assert_eq!(graph.reversed().successors(2), [1, 0, 0]);
}

#[test]
fn only_edges_on_cycles_go_against_reverse_postorder() {
    for graph in graphs() {
        let order = reverse_postorder(&graph, 0);
        assert_eq!(Set::from_iter(order.clone()), reach(&graph, 0, |_| true));
        for (index, &from) in order.iter().enumerate() {
            for to in graph.successors(from).iter().filter(|to| order[..index].contains(to)) {
                assert!(reach(&graph, *to, |_| true).contains(&from));
            }
        }
    }
}

#[test]
fn dominators_match_their_definition() {
    for graph in graphs() {
        let (tree, below) = (DominatorTree::new(&graph, 0), dominated(&graph, 0));
        let above = |node| graph.nodes().filter(|&a| below[a as usize].contains(&node)).collect();
        let deepest = |set: Set| set.into_iter().min_by_key(|&a| below[a as usize].len());
        for a in graph.nodes() {
            let strict = &above(a) - &Set::from([a]);
            assert_eq!(tree.is_reachable(a), below[0].contains(&a));
            assert_eq!(tree.depth(a) as usize, strict.len());
            assert_eq!(tree.parent(a), deepest(strict));
            let subtree = tree.preorder().iter().skip_while(|&&node| node != a);
            assert_eq!(below[a as usize], subtree.take(below[a as usize].len()).copied().collect());
            for b in graph.nodes() {
                assert_eq!(tree.dominates(a, b), below[a as usize].contains(&b));
                assert_eq!(tree.children(a).contains(&b), tree.parent(b) == Some(a));
                assert_eq!(tree.common_ancestor(a, b), deepest(&above(a) & &above(b)));
            }
        }
    }
}

#[test]
fn every_node_has_a_post_dominator() {
    for graph in graphs() {
        let tree = DominatorTree::post(&graph);
        assert!(graph.nodes().all(|node| tree.parent(node).is_some()));
    }
    // 1 and 2 spin for ever; 3 leads to the exit 4.
    let tree = DominatorTree::post(&Graph::new(5, [(0, 1), (0, 3), (1, 2), (2, 1), (3, 4)]));
    assert_eq!([0, 1, 2, 3, 4].map(|node| tree.parent(node)), [5, 2, 5, 4, 5].map(Some));
}

#[test]
fn frontiers_match_their_definition() {
    let mut random = Random(1);
    for graph in graphs() {
        let (tree, below) = (DominatorTree::new(&graph, 0), dominated(&graph, 0));
        let frontiers = dominance_frontiers(&graph, &tree);
        for (node, inside) in graph.nodes().zip(&below) {
            let targets = inside.iter().flat_map(|&from| graph.successors(from)).copied();
            let expected: Set = targets.filter(|to| *to == node || !inside.contains(to)).collect();
            assert_eq!(frontiers[node as usize], Vec::from_iter(expected));
        }
        let mut iterated = IteratedFrontier::new(&graph, &tree);
        for _ in 0..5 {
            let defining: Vec<_> = graph.nodes().filter(|_| random.below(4) == 0).collect();
            let dropped = random.below(20);
            let (mut expected, mut work) = (Set::new(), defining.clone());
            while let Some(node) = work.pop() {
                let joins = frontiers[node as usize].iter();
                work.extend(joins.filter(|&&join| join != dropped && expected.insert(join)));
            }
            let found = iterated.iterated_frontier(&tree, &defining, |n| n != dropped);
            assert_eq!(found, Vec::from_iter(expected));
        }
    }
}

#[test]
fn components_are_mutually_reachable_and_successors_come_first() {
    for graph in graphs() {
        let mut done = Set::new();
        for component in strongly_connected_components(&graph) {
            let forward = reach(&graph, component[0], |_| true);
            let backward = reach(&graph.reversed(), component[0], |_| true);
            assert_eq!(Set::from_iter(component.clone()), &forward & &backward);
            assert!(component.iter().all(|&node| done.insert(node)));
            assert!(forward.is_subset(&done));
        }
        assert_eq!(done.len(), graph.len());
    }
}

/// `body` gives the loop that a node heads, if any.
fn assert_forest(graph: &Graph, forest: &LoopForest, body: impl Fn(u32) -> Option<Set>) {
    let headers: Set = forest.loops().map(|id| forest.header(id)).collect();
    assert_eq!(headers, graph.nodes().filter(|&node| body(node).is_some()).collect());
    let around = |node| forest.loops().filter(move |&id| forest.contains(id, node));
    for id in forest.loops() {
        let header = forest.header(id);
        assert_eq!(Some(forest.blocks(id).iter().copied().collect()), body(header));
        assert_eq!(forest.depth(id) as usize, around(header).count());
        assert_eq!(forest.parent(id), around(header).nth_back(1));
        for node in graph.nodes() {
            assert_eq!(forest.contains(id, node), forest.blocks(id).contains(&node));
        }
    }
    assert!(graph.nodes().all(|node| forest.innermost(node) == around(node).next_back()));
}

/// The nodes on cycles through `header` that keep to `allowed` nodes.
fn cycles(graph: &Graph, header: u32, allowed: impl Fn(u32) -> bool) -> Option<Set> {
    let body = &reach(graph, header, &allowed) & &reach(&graph.reversed(), header, &allowed);
    graph.predecessors(header).iter().any(|latch| body.contains(latch)).then_some(body)
}

#[test]
fn natural_loops_match_their_definition() {
    for graph in graphs() {
        let below = dominated(&graph, 0);
        assert_forest(&graph, &NaturalLoops::new(&graph, &DominatorTree::new(&graph, 0)), |head| {
            cycles(&graph, head, |node| below[head as usize].contains(&node))
        });
    }
}

#[test]
fn the_cycle_forest_matches_its_definition() {
    for graph in graphs() {
        let mut entered = Vec::new();
        depth_first(&graph, graph.nodes(), |visit| {
            if let Visit::Enter { node, .. } = visit {
                entered.push(node);
            }
        });
        let number = |node| entered.iter().position(|&other| other == node);
        assert_forest(&graph, &LoopForest::of_cycles(&graph, graph.nodes()), |header| {
            cycles(&graph, header, |node| number(node) >= number(header))
        });
    }
}

#[test]
fn deep_graphs_need_no_stack() {
    let count = 100_000;
    let forward = (1..count).map(|node| (node - 1, node));
    let back = (0..count / 2).map(|node| (count - 1 - node, node));
    let graph = Graph::new(count as usize, forward.chain(back));
    let tree = DominatorTree::new(&graph, 0);
    assert_eq!(tree.depth(count - 1), count - 1);
    assert_eq!(NaturalLoops::new(&graph, &tree).len(), count as usize / 2);
    assert_eq!(LoopForest::of_cycles(&graph, [0]).len(), count as usize / 2);
    assert_eq!(strongly_connected_components(&graph).len(), 1);
}
