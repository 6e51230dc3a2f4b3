//! Branches and loops. Each block runs once for each iteration, under the condition that leads to it.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;

use super::{Executor, State};
use crate::analysis::{Cfg, Dominators};
use crate::eval::Contract;
use crate::graph::{LoopId, NaturalLoops};
use crate::ir::{BlockId, Function, InstId, Instruction, Opcode};
use crate::prover::choices::settled;
use crate::prover::formula::Term;
use crate::prover::value::{Scalars, kinds, leaves, select_all};
use crate::prover::{Attempt, Stop, unmodelled};

/// Loops within one another.
const MOST_DEPTH: u32 = 8;

/// An iteration whose condition is known in advance costs little, so this many count as one.
const KNOWN_ITERATIONS: u32 = 32;

/// The paths that lead to each block and have not run yet, with the values of its phis end to end.
type Arrivals<'t> = SecondaryMap<BlockId, Vec<(State<'t>, Scalars<'t>)>>;

struct Nest {
    cfg: Rc<Cfg>,
    loops: NaturalLoops,
    /// For the function and each loop, its own blocks and the headers of the loops just inside it.
    order: FxHashMap<Option<LoopId>, Vec<BlockId>>,
    /// What each loop defines that is used outside it.
    results: Vec<Vec<InstId>>,
}

impl Nest {
    fn of(function: &Function) -> Attempt<Nest> {
        let cfg = Rc::new(Cfg::new(function));
        let loops = NaturalLoops::new(&cfg.graph, &Dominators::new(cfg.clone()).tree);
        if loops.loops().any(|id| loops.depth(id) > MOST_DEPTH) {
            return unmodelled(format!("more than {MOST_DEPTH} loops within one another"));
        }
        let (mut order, mut results) =
            (FxHashMap::<_, Vec<_>>::default(), vec![Vec::new(); loops.len()]);
        for &block in cfg.reverse_postorder() {
            let (node, innermost) = (cfg.number(block), loops.innermost(cfg.number(block)));
            order.entry(innermost).or_default().push(block);
            if let Some(id) = innermost.filter(|id| loops.header(*id) == node) {
                order.entry(loops.parent(id)).or_default().push(block);
            }
            let operands = function.instructions_in(block).flat_map(|id| &function[id].operands);
            for used in operands.filter_map(|operand| operand.as_instruction()) {
                let mut around = loops.innermost(cfg.number(function.block_of(used)));
                while let Some(id) = around.filter(|id| !loops.contains(*id, node)) {
                    results[id.0 as usize].push(used);
                    around = loops.parent(id);
                }
            }
        }
        Ok(Nest { cfg, loops, order, results })
    }

    /// Whether the edge goes back into a cycle that has more than one entry.
    fn is_irreducible(&self, from: BlockId, to: BlockId) -> bool {
        let (source, target) = (self.cfg.number(from), self.cfg.number(to));
        let is_latch_of = |id| self.loops.header(id) == target && self.loops.contains(id, source);
        self.cfg.rank(to) <= self.cfg.rank(from)
            && !self.loops.innermost(target).is_some_and(is_latch_of)
    }
}

impl<'t> Executor<'_, 't> {
    pub(super) fn run_body(&mut self) -> Attempt<()> {
        let mut arrivals =
            Arrivals::from_iter([(self.function.entry(), vec![(self.state, Vec::new())])]);
        self.run_region(&Nest::of(self.function)?, None, &mut arrivals)
    }

    fn run_region(
        &mut self,
        nest: &Nest,
        region: Option<LoopId>,
        arrivals: &mut Arrivals<'t>,
    ) -> Attempt<()> {
        for &block in &nest.order[&region] {
            self.terms.spend(1);
            match nest.loops.innermost(nest.cfg.number(block)) {
                Some(inner) if Some(inner) != region => self.run_loop(nest, inner, arrivals)?,
                _ => match self.run_block(nest, block, arrivals) {
                    Err(stop @ Stop::Unproved(_)) => self.give_up_if(self.terms.truth(true), stop),
                    result => result?,
                },
            }
        }
        Ok(())
    }

    fn run_loop(&mut self, nest: &Nest, id: LoopId, arrivals: &mut Arrivals<'t>) -> Attempt<()> {
        let header = nest.cfg.block(nest.loops.header(id));
        let results = &nest.results[id.0 as usize];
        let mut latest: Vec<Option<Scalars>> = vec![None; results.len()];
        let (mut previous, mut left) = (None, self.bound * KNOWN_ITERATIONS);
        while let Some(paths) = arrivals.get(header) {
            let guard = self.terms.any(paths.iter().map(|(state, _)| state.guard));
            let cost = match previous {
                None => 0,
                Some(previous) if previous == guard => 1,
                Some(_) => KNOWN_ITERATIONS,
            };
            if cost > left {
                self.behaviour.beyond_bound.push(guard);
                arrivals.remove(header);
                break;
            }
            (previous, left) = (Some(guard), left - cost);
            self.run_region(nest, Some(id), arrivals)?;
            // After the loop, a value is that of the last iteration that was entered.
            for (result, latest) in results.iter().zip(&mut latest) {
                if let Some(new) = self.values.get(*result) {
                    *latest = Some(select_all(guard, new, latest.as_ref().unwrap_or(new)));
                }
            }
        }
        for (result, value) in results.iter().zip(latest) {
            self.values.extend(value.map(|value| (*result, value)));
        }
        Ok(())
    }

    fn run_block(
        &mut self,
        nest: &Nest,
        block: BlockId,
        arrivals: &mut Arrivals<'t>,
    ) -> Attempt<()> {
        let function = self.function;
        let Some((state, phis)) = arrivals.remove(block).and_then(|paths| self.join(paths)) else {
            return Ok(());
        };
        self.state = state;
        let mut phis = phis.into_iter();
        for id in function.instructions_in(block).filter(|id| !function[*id].is_debug()) {
            self.terms.within_budget()?;
            let instruction = &function[id];
            let value = if instruction.is_phi() {
                let value =
                    phis.by_ref().take(leaves(self.module, instruction.ty)?.len()).collect();
                self.with_fast_math(instruction, value)?
            } else if instruction.is_terminator() {
                return self.leave_block(nest, block, instruction, arrivals);
            } else {
                self.execute(id, instruction)?
            };
            self.terms.spend(1 + value.len() as u64);
            self.values.insert(id, value);
        }
        Ok(())
    }

    fn leave_block(
        &mut self,
        nest: &Nest,
        block: BlockId,
        terminator: &Instruction,
        arrivals: &mut Arrivals<'t>,
    ) -> Attempt<()> {
        let always = self.terms.truth(true);
        let operands = self.operands(&terminator.operands)?;
        let conditions = match terminator.opcode {
            Opcode::Jump => vec![always],
            Opcode::Branch => {
                let condition = self.relied_on(operands[0][0]).bits;
                vec![condition, !condition]
            }
            Opcode::Switch => {
                let value = self.relied_on(operands[0][0]).bits;
                let cases: Vec<_> =
                    operands[1..].iter().map(|case| value.equals(case[0].bits)).collect();
                [vec![!self.terms.any(cases.clone())], cases].concat()
            }
            Opcode::Unreachable => {
                self.undefined_if(always);
                return Ok(());
            }
            Opcode::Ret => return self.leave_function(operands.concat()),
            _ => return unmodelled(super::instruction::title(terminator)),
        };
        let mut edges = indexmap::IndexMap::<BlockId, Term>::new();
        for (target, condition) in terminator.successors().iter().zip(conditions) {
            edges.entry(*target).and_modify(|any| *any = *any | condition).or_insert(condition);
        }
        // All edges are worked out before any is taken, since one may end the path.
        let mut taken = Vec::new();
        for (target, condition) in edges {
            let guard = self.state.guard & condition;
            if nest.is_irreducible(block, target) {
                self.unmodelled_if(condition, "a loop with several entries");
            } else if !guard.is_false() {
                taken.push((
                    target,
                    State { guard, ..self.state },
                    self.phi_values(block, target)?,
                ));
            }
        }
        for (target, state, values) in taken {
            if let Some(paths) = arrivals.entry(target) {
                paths.or_default().push((state, values));
            }
        }
        Ok(())
    }

    fn phi_values(&mut self, from: BlockId, to: BlockId) -> Attempt<Scalars<'t>> {
        let (function, mut values) = (self.function, Vec::new());
        for incoming in function.phis(to).filter_map(|phi| function[phi].incoming_from(from)) {
            values.extend(self.value(incoming)?);
        }
        Ok(values)
    }

    fn leave_function(&mut self, value: Scalars<'t>) -> Attempt<()> {
        let (context, function) = (self.module.context(), self.function);
        let contract = Contract::of(context, function.result_attributes);
        let value = self.enforce(&contract, value, &kinds(self.module, function.result_type())?)?;
        self.escape(&value);
        for (parameter, argument) in function.parameters().iter().zip(self.arguments.clone()) {
            let is_promised =
                self.is_target() && context.has_attribute(parameter.attributes, "returned");
            for (result, argument) in value.iter().zip(argument).filter(|_| is_promised) {
                let (result, argument) = (settled(*result), settled(argument));
                let is_same = result.bits.equals(argument.bits.zext(result.bits.width()));
                self.undefined_if(!(result.poison | argument.poison | is_same));
            }
        }
        self.undefined_if(
            self.terms.truth(context.has_attribute(function.attributes(), "noreturn")),
        );
        self.returns.push((self.state, value));
        Ok(())
    }
}
