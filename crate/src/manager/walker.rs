//! Visits the parts of a module by kind, so that a small pass overrides one method.

use crate::ir::{BlockId, Function, Global, GlobalId, InstId, Module, Opcode, Variable};

/// Every method for a kind of instruction falls back on [`Walker::visit_instruction`].
#[allow(unused_variables)]
pub trait Walker {
    /// Called for each global that is not a function.
    fn visit_variable(&mut self, id: GlobalId, variable: &Variable) {}

    /// Called for declarations too, before any blocks.
    fn visit_function(&mut self, id: GlobalId, function: &Function) {}

    /// Called before the instructions of a block.
    fn visit_block(&mut self, function: &Function, block: BlockId) {}

    /// Called for each instruction that no more specific method handles.
    fn visit_instruction(&mut self, function: &Function, id: InstId) {}

    /// A phi.
    fn visit_phi(&mut self, function: &Function, id: InstId) {
        self.visit_instruction(function, id);
    }

    /// A call, an invoke or a callbr.
    fn visit_call(&mut self, function: &Function, id: InstId) {
        self.visit_instruction(function, id);
    }

    /// A load.
    fn visit_load(&mut self, function: &Function, id: InstId) {
        self.visit_instruction(function, id);
    }

    /// A store.
    fn visit_store(&mut self, function: &Function, id: InstId) {
        self.visit_instruction(function, id);
    }

    /// A binary operation.
    fn visit_binary(&mut self, function: &Function, id: InstId) {
        self.visit_instruction(function, id);
    }

    /// An integer or floating-point comparison.
    fn visit_comparison(&mut self, function: &Function, id: InstId) {
        self.visit_instruction(function, id);
    }

    /// A cast.
    fn visit_cast(&mut self, function: &Function, id: InstId) {
        self.visit_instruction(function, id);
    }

    /// Any terminator that is not a call.
    fn visit_terminator(&mut self, function: &Function, id: InstId) {
        self.visit_instruction(function, id);
    }

    /// Debug records are no instructions to a walker, unless it overrides this.
    fn visit_debug_record(&mut self, function: &Function, id: InstId) {}

    /// Visits every global, and all that is in it.
    fn walk_module(&mut self, module: &Module) {
        for (id, global) in module.globals() {
            match global {
                Global::Variable(variable) => self.visit_variable(id, variable),
                Global::Function(function) => self.walk_function(id, function),
            }
        }
    }

    /// Visits a function, its blocks and their instructions.
    fn walk_function(&mut self, id: GlobalId, function: &Function) {
        self.visit_function(id, function);
        for block in function.blocks() {
            self.visit_block(function, block);
            for id in function.instructions_in(block) {
                match function[id].opcode {
                    Opcode::Phi => self.visit_phi(function, id),
                    Opcode::Load => self.visit_load(function, id),
                    Opcode::Store => self.visit_store(function, id),
                    Opcode::Binary(_) => self.visit_binary(function, id),
                    Opcode::ICmp(_) | Opcode::FCmp(_) => self.visit_comparison(function, id),
                    Opcode::Cast(_) => self.visit_cast(function, id),
                    Opcode::Debug => self.visit_debug_record(function, id),
                    opcode if opcode.is_call() => self.visit_call(function, id),
                    opcode if opcode.is_terminator() => self.visit_terminator(function, id),
                    _ => self.visit_instruction(function, id),
                }
            }
        }
    }
}
