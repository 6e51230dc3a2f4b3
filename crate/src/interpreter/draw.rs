//! Makes up the inputs of the test, as the texts that repeat them.

use std::collections::BTreeSet;

use super::datum::{Datum, lane_type};
use super::input::{CALLS_RETURN_ESCAPED, CALLS_WRITE};
use super::literal::{self, parameter_name};
use super::program::Program;
use super::refinement::Scope;
use super::trial::Rewrite;
use super::world::World;
use crate::eval::{Contract, Scalar};
use crate::ir::{Function, Global, GlobalId, Module, Opcode, Parameter, Type, Value, VariableKind};
use crate::language::type_text;
use crate::verdict::TestInput;

/// Arguments of at most this many bits in all get each of their values.
const ENUMERATED_BITS: u32 = 8;

/// How many variables and unknown functions get givens.
const MOST_GLOBALS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flavour {
    /// Numbers, null, and roomy buffers that are apart or the same.
    Ordinary,
    /// Also buffers that are short, misaligned or overlapping, other values in variables, and
    /// callees that write.
    Hostile,
    Poison,
    Undef,
}

/// What the inputs of one function can consist of.
pub(crate) struct Inputs<'a> {
    rewrite: &'a Rewrite<'a>,
    module: &'a Module,
    parameters: &'a [Parameter],
    /// The mutable variables and the unknown functions that either version names.
    variables: Vec<GlobalId>,
    callees: Vec<GlobalId>,
    /// For each parameter, whether either version uses it.
    is_used: Vec<bool>,
    has_calls: bool,
    /// Either version copies memory, or calls what may. Passes take such a copy for a load and a
    /// store, though that spreads poison from one byte to the others.
    has_copies: bool,
}

/// One input in the making.
struct Drawer<'a> {
    inputs: &'a Inputs<'a>,
    world: World,
    flavour: Flavour,
}

impl<'a> Inputs<'a> {
    pub(crate) fn of(rewrite: &'a Rewrite<'a>) -> Inputs<'a> {
        let (before, after) = (&rewrite.checker.before, &rewrite.checker.after);
        let module = &before.module;
        let parameters = module.function(rewrite.old).map_or(&[][..], |it| it.parameters());
        let mut inputs = Inputs {
            rewrite,
            module,
            parameters,
            variables: Vec::new(),
            callees: Vec::new(),
            is_used: vec![false; parameters.len()],
            has_calls: false,
            has_copies: false,
        };
        let mut addresses = BTreeSet::new();
        for (program, id) in [(before, rewrite.old), (after, rewrite.new)] {
            if let Some(function) = program.module.function(id) {
                inputs.survey(program, function, &mut addresses);
            }
        }
        for address in addresses {
            let Some(id) = before.statics.get(&address).map(|global| global.id) else { continue };
            match module.global(id) {
                Some(Global::Variable(variable)) if variable.kind == VariableKind::Global => {
                    // A pass that sees the whole module knows what an internal variable can hold.
                    let is_known = variable.header.linkage.is_local()
                        && rewrite.checker.scope == Scope::Module;
                    let is_mutable =
                        after.variable_at(address).is_none_or(|it| it.kind == VariableKind::Global);
                    inputs.variables.extend((!is_known && is_mutable).then_some(id));
                }
                Some(Global::Function(function)) if !function.has_body() => {
                    let has_result = function.result_type() != Type::VOID;
                    inputs.callees.extend(
                        (has_result && !before.name(id).starts_with("llvm.")).then_some(id),
                    );
                }
                _ => {}
            }
        }
        inputs.variables.truncate(MOST_GLOBALS);
        inputs.callees.truncate(MOST_GLOBALS);
        inputs
    }

    /// Whether this flavour can give inputs that the ordinary one cannot.
    pub(crate) fn has(&self, flavour: Flavour) -> bool {
        let context = self.module.context();
        let has_pointers = self.parameters.iter().any(|parameter| context.is_pointer(parameter.ty));
        let is_open =
            |parameter: &Parameter| !Contract::of(context, parameter.attributes).is_defined;
        let has_open_values = self.parameters.iter().any(is_open)
            || self.callees.iter().any(|id| self.may_return_poison(*id));
        match flavour {
            Flavour::Ordinary => true,
            _ if !self.module.dialect().has_poison() => false,
            Flavour::Hostile => has_pointers || self.has_calls || !self.variables.is_empty(),
            Flavour::Poison => has_open_values || has_pointers && !self.has_copies,
            Flavour::Undef => self.parameters.iter().any(is_open),
        }
    }

    /// `None` if a parameter has a type that we cannot make.
    pub(crate) fn draw(&self, flavour: Flavour, seed: u64) -> Option<TestInput> {
        let mut world =
            World::new(&self.rewrite.checker.before, self.rewrite.constants.clone(), seed);
        // Not the world's own seed, or the first numbers in memory would repeat the arguments.
        world.random.seed(!seed);
        let mut drawer = Drawer { inputs: self, world, flavour };
        Some(TestInput { arguments: drawer.arguments()?, givens: drawer.givens(), seed })
    }

    /// Every value of the arguments, if they are integers of few bits. Otherwise none.
    pub(crate) fn enumerated(&self) -> Vec<TestInput> {
        let (module, mut bits) = (self.module, 0u32);
        for parameter in self.parameters {
            let counted = Datum::filled(module, parameter.ty, &mut |_, scalar| {
                bits = bits.saturating_add(scalar.width().bits());
                Datum::ZERO
            });
            if counted.is_err() || bits > ENUMERATED_BITS {
                return Vec::new();
            }
        }
        let input = |number: u64| {
            let mut rest = u128::from(number);
            let arguments = self.parameters.iter().map(|parameter| {
                let value = Datum::filled(module, parameter.ty, &mut |_, scalar| {
                    let lane = scalar.width().wrap(rest);
                    rest >>= scalar.width().bits();
                    Datum::of(lane)
                });
                Some(literal::text(module, parameter.ty, &value.ok()?, &|_| "buffer".into()))
            });
            Some(TestInput {
                arguments: arguments.collect::<Option<_>>()?,
                givens: Vec::new(),
                seed: number,
            })
        };
        (0..1 << bits).filter(|_| bits > 0).filter_map(input).collect()
    }

    fn survey(&mut self, program: &Program, function: &Function, addresses: &mut BTreeSet<u64>) {
        let module = &program.module;
        for instruction in function.instructions().map(|id| &function[id]) {
            if matches!(instruction.opcode, Opcode::Call | Opcode::Invoke) {
                let intrinsic = module.intrinsic(instruction);
                self.has_calls |= intrinsic.is_none();
                self.has_copies |= !intrinsic.is_some_and(|intrinsic| intrinsic.is_pure());
            }
            for operand in &instruction.operands {
                if let Value::Argument(index) = operand
                    && let Some(is_used) = self.is_used.get_mut(*index as usize)
                {
                    *is_used = true;
                }
            }
            for constant in instruction.operands.iter().filter_map(|operand| operand.as_constant())
            {
                module
                    .context()
                    .visit_globals(constant, &mut |id| addresses.extend(program.address(id)));
            }
        }
    }

    fn may_return_poison(&self, id: GlobalId) -> bool {
        let checker = self.rewrite.checker;
        let address = checker.before.address(id).unwrap_or(0);
        [&checker.before, &checker.after].into_iter().all(|program| {
            let function =
                program.statics.get(&address).and_then(|it| program.module.function(it.id));
            function.is_none_or(|it| {
                !Contract::of(program.module.context(), it.result_attributes).is_defined
            })
        })
    }

    fn name(&self, id: GlobalId) -> String {
        format!("@{}", self.rewrite.checker.before.name(id))
    }
}

impl Drawer<'_> {
    fn arguments(&mut self) -> Option<Vec<String>> {
        let (module, parameters) = (self.inputs.module, self.inputs.parameters);
        let promises: Vec<Contract> =
            parameters.iter().map(|it| Contract::of(module.context(), it.attributes)).collect();
        let open: Vec<usize> = (0..parameters.len())
            .filter(|index| !promises[*index].is_defined && self.inputs.is_used[*index])
            .collect();
        let is_spoiling = matches!(self.flavour, Flavour::Poison | Flavour::Undef);
        // Now and then all arguments are defined, so that poison from elsewhere gets its turn.
        let spoiled = self
            .pick(&open)
            .filter(|_| is_spoiling && (self.flavour == Flavour::Undef || !self.one_in(4)));
        let mut texts: Vec<String> = Vec::new();
        for (index, (parameter, promise)) in parameters.iter().zip(&promises).enumerate() {
            let is_spoiled =
                spoiled == Some(index) || is_spoiling && !promise.is_defined && self.one_in(8);
            let twin = parameters[..index].iter().rposition(|earlier| earlier.ty == parameter.ty);
            texts.push(match twin {
                _ if is_spoiled => self.spoiled(parameter.ty, promise)?,
                _ if module.context().is_pointer(parameter.ty) => {
                    self.pointer_argument(index, promise)
                }
                Some(twin) if !is_spoiling && self.one_in(12) => texts[twin].clone(),
                _ => self.value(parameter.ty, promise)?,
            });
        }
        Some(texts)
    }

    fn givens(&mut self) -> Vec<String> {
        let (inputs, mut givens) = (self.inputs, Vec::new());
        if self.flavour == Flavour::Hostile {
            for id in &inputs.variables {
                if self.one_in(2) {
                    givens.push(format!("{} = {}", inputs.name(*id), self.contents(*id)));
                }
            }
            if inputs.has_calls && self.one_in(2) {
                givens.push(CALLS_WRITE.into());
            }
            if inputs.has_calls && self.one_in(3) {
                givens.push(CALLS_RETURN_ESCAPED.into());
            }
        }
        if let Some(id) = self.pick(&inputs.callees)
            && let Some(result) = self.result(id)
        {
            givens.push(format!("{} returns {result}", inputs.name(id)));
        }
        givens
    }

    fn result(&mut self, id: GlobalId) -> Option<String> {
        let module = self.inputs.module;
        let function = module.function(id)?;
        let (ty, promise) =
            (function.result_type(), Contract::of(module.context(), function.result_attributes));
        // An allocator's result is aligned, and of the size asked for.
        let is_fresh = module.context().has_attribute(function.result_attributes, "noalias");
        let flavour = self.flavour;
        match flavour {
            Flavour::Poison if self.inputs.may_return_poison(id) && self.one_in(2) => {
                self.spoiled(ty, &promise)
            }
            Flavour::Hostile if module.context().is_pointer(ty) && !is_fresh && !self.one_in(3) => {
                Some(self.awkward_buffer(&promise))
            }
            _ => None,
        }
    }

    fn contents(&mut self, id: GlobalId) -> String {
        let module = self.inputs.module;
        let ty = module.variable(id).map_or(Type::VOID, |variable| variable.value_type);
        let is_number =
            module.context().member_count(ty).is_none() && !module.context().is_pointer(ty);
        let fits = |scalar: Scalar| {
            module.allocation_size(ty)
                == Some(scalar.width().bits().div_ceil(8).next_power_of_two().into())
        };
        let is_listable = is_number && lane_type(module, ty).is_some_and(fits);
        match is_listable.then(|| self.value(ty, &Contract::default())).flatten() {
            Some(value) => format!("[{} {value}]", type_text(module, ty)),
            None => "buffer".into(),
        }
    }

    fn value(&mut self, ty: Type, promise: &Contract) -> Option<String> {
        let value = self.datum(ty, promise, &mut |_, _| None)?;
        Some(literal::text(self.inputs.module, ty, &value, &|_| "buffer".into()))
    }

    /// A value of which all scalars, or some, are poison or `undef`.
    fn spoiled(&mut self, ty: Type, promise: &Contract) -> Option<String> {
        let is_whole = self.inputs.module.context().member_count(ty).is_none() || self.one_in(3);
        let is_undef = self.flavour == Flavour::Undef;
        let value = self.datum(ty, promise, &mut |world, scalar| {
            let spoiled = if is_undef { Datum::undef(scalar.width()) } else { Datum::Poison };
            (is_whole || world.random.bool()).then_some(spoiled)
        })?;
        Some(literal::text(self.inputs.module, ty, &value, &|_| "buffer".into()))
    }

    /// Each scalar comes from `special`, or else is a number. A pointer is null or 1.
    fn datum(
        &mut self,
        ty: Type,
        promise: &Contract,
        special: &mut dyn FnMut(&mut World, Scalar) -> Option<Datum>,
    ) -> Option<Datum> {
        let (module, world) = (self.inputs.module, &mut self.world);
        let value = Datum::filled(module, ty, &mut |ty, scalar| match special(world, scalar) {
            Some(value) => value,
            None if module.context().is_pointer(ty) => {
                Datum::of((world.random.u8(..12) > 0).into())
            }
            None => Datum::of(world.number(scalar, promise)),
        });
        value.ok()
    }

    fn pointer_argument(&mut self, index: usize, promise: &Contract) -> String {
        let (inputs, context) = (self.inputs, self.inputs.module.context());
        let (parameter, is_hostile) = (&inputs.parameters[index], self.flavour == Flavour::Hostile);
        let may_alias = |candidate: &Parameter| {
            let keys = ["noalias", "byval", "sret", "inalloca", "dead_on_return"];
            candidate.ty == parameter.ty
                && !keys.iter().any(|key| context.has_attribute(candidate.attributes, key))
        };
        let earlier: Vec<&Parameter> =
            inputs.parameters[..index].iter().filter(|it| may_alias(it)).collect();
        if may_alias(parameter) && self.one_in(if is_hostile { 3 } else { 4 }) {
            let offset = self.pick(&[1, 2, 4, 4, 8, 8, 16]).filter(|_| is_hostile).unwrap_or(0);
            let offset = offset.max(promise.align as i64) * if self.one_in(2) { 1 } else { -1 };
            let is_public = |id: &GlobalId| {
                inputs.module.variable(*id).is_some_and(|it| !it.header.linkage.is_local())
            };
            let variable = self.pick(&inputs.variables).filter(is_public).filter(|_| is_hostile);
            match (self.pick(&earlier), variable) {
                (earlier, Some(id)) if earlier.is_none() || self.one_in(2) => {
                    return inputs.name(id);
                }
                (Some(earlier), _) if is_hostile => {
                    return format!("{}{offset:+}", parameter_name(inputs.module, earlier));
                }
                (Some(earlier), _) => return parameter_name(inputs.module, earlier),
                (None, _) => {}
            }
        }
        let flavour = self.flavour;
        match flavour {
            _ if (promise.allows(0) || !promise.is_defined) && self.one_in(12) => "null".into(),
            Flavour::Hostile if self.one_in(2) => self.awkward_buffer(promise),
            Flavour::Poison if !inputs.has_copies && self.one_in(3) => "[i128 poison]".into(),
            _ => "buffer".into(),
        }
    }

    /// One that is short, misaligned or both, as far as the promise allows.
    fn awkward_buffer(&mut self, promise: &Contract) -> String {
        let least = promise.dereferenceable.max(promise.dereferenceable_or_null);
        let size = match self.world.random.u8(..3) {
            0 => least,
            _ => least.max(self.pick(&[1, 2, 3, 4, 4, 6, 8, 8, 12, 16, 24, 32]).unwrap_or(0)),
        };
        let step = self.pick(&[1, 1, 2, 4, 4, 8, 8, 16, 32]).unwrap_or(1).max(promise.align);
        match self.world.random.u8(..5) {
            0 | 1 if step < 256 => format!("buffer at {step}"),
            2 if step < 256 => format!("buffer of {size} at {step}"),
            _ => format!("buffer of {size}"),
        }
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.world.random.u8(..count) == 0
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> Option<T> {
        self.world.pick(options)
    }
}
