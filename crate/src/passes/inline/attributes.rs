//! What the function attributes of a caller and its callee mean for inlining.
//!
//! An attribute can change what every instruction of a body does, so one that is not listed here
//! prevents inlining.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::ir::{Attribute, Attributes, Context, Editor, Function, InstId};

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    /// It describes the function as a whole, or is only a hint.
    Independent,
    /// It changes what instructions mean or how they are compiled, so both must say the same.
    Equal,
    /// It restricts the code, so the caller takes it over.
    Inherited,
    /// It allows more, so the caller keeps it only if the callee has it too.
    Shared,
    /// The caller takes the strongest stack protection of the two.
    Protection,
    /// A number, of which the caller takes the smaller.
    Least,
    /// A number, of which the caller takes the larger. Without it there is no limit.
    Greatest,
}

/// Without quotes. A name that ends in `-` or `_` stands for all that start so.
const RULES: &[(Rule, &str)] = &[
    (
        Rule::Independent,
        "alignstack allockind allocsize alwaysinline argmemonly builtin cold convergent \
         coro_elide_safe coro_only_destroy_when_complete fn_ret_thunk_extern hot \
         inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint jumptable memory minsize \
         mustprogress naked nobuiltin nocallback nocf_check nocreateundeforpoison \
         nodivergencesource noduplicate nofree noinline nomerge nonlazybind norecurse noredzone \
         noreturn nosync nounwind optdebug optnone optsize presplitcoroutine readnone readonly \
         returns_twice skipprofile speculatable uwtable willreturn writeonly \
         alloc-family alloc-variant-zeroed amdgpu-agpr-alloc amdgpu-flat-work-group-size \
         amdgpu-max-num-workgroups amdgpu-no- amdgpu-waves-per-eu coroutine.presplit \
         disable-tail-calls frame-pointer hlsl.numthreads hlsl.shader julia.fsig \
         no-frame-pointer-elim \
         no-frame-pointer-elim-non-leaf no-inline-line-tables nvvm.maxnreg nvvm.maxntid \
         nvvm.minctasm nvvm.reqntid patchable-function patchable-function-entry \
         patchable-function-prefix stack-protector-buffer-size stackrealign tune-cpu \
         uniform-work-group-size warn-stack-size wasm-export-name zero-call-used-regs",
    ),
    (
        Rule::Equal,
        "disable_sanitizer_instrumentation noprofile nosanitize_ null_pointer_is_valid \
         optforfuzzing safestack sanitize_ shadowcallstack strictfp vscale_range \
         aarch64-jump-table-hardening amdgpu-dx10-clamp amdgpu-ieee backchain \
         branch-protection-pauth-lr branch-target-enforcement \
         correctly-rounded-divide-sqrt-fp-math denormal-fp-math denormal-fp-math-f32 \
         guarded-control-stack null-pointer-is-valid prefer-vector-width ptrauth- \
         sign-return-address sign-return-address-key split-stack target-abi target-cpu \
         target-features trap-func-name use-sample-profile use-soft-float",
    ),
    (
        Rule::Inherited,
        "noimplicitfloat speculative_load_hardening no-builtin- no-builtins no-jump-tables \
         probe-stack profile-sample-accurate",
    ),
    (
        Rule::Shared,
        "approx-func-fp-math less-precise-fpmad no-infs-fp-math no-nans-fp-math \
         no-signed-zeros-fp-math no-trapping-math unsafe-fp-math",
    ),
    (Rule::Protection, "ssp sspstrong sspreq"),
    (Rule::Least, "stack-probe-size"),
    (Rule::Greatest, "min-legal-vector-width"),
];

/// From the weakest.
const PROTECTIONS: [&str; 3] = ["ssp", "sspstrong", "sspreq"];

/// Why the attributes forbid inlining this call.
pub(super) fn obstacle(editor: &Editor, call: InstId, callee: &Function) -> Option<String> {
    let context = editor.context();
    let at_site = editor[call].call_site()?.attributes;
    let holders =
        [("it", callee.attributes()), ("its caller", editor.attributes()), ("the call", at_site)];
    for (holder, attributes) in holders {
        for attribute in context.all_attributes(attributes) {
            let key = context.text(attribute.key);
            let differs = || {
                stated(context, editor.attributes(), key)
                    != stated(context, callee.attributes(), key)
            };
            match rule(key) {
                None => {
                    return Some(format!("{holder} has the attribute {key}, which we do not know"));
                }
                Some(Rule::Equal) if differs() => return Some(format!("the two differ in {key}")),
                _ => {}
            }
        }
    }
    // The caller may be what sets up the stack protector, so it cannot be given one.
    let is_protected = |function: &Function| protection(context, function.attributes()).is_some();
    (is_protected(callee) && !is_protected(editor))
        .then(|| "it has a stack protector, and its caller has none".to_owned())
}

/// Gives the caller the attributes that the callee's code needs.
pub(super) fn merge(editor: &mut Editor, callee: &Function) {
    let (context, outer, inner) = (editor.context(), editor.attributes(), callee.attributes());
    let (mut removed, mut added) = (Vec::new(), Vec::<Attribute>::new());
    // The callee's loops may be endless, which this would make undefined.
    if !["mustprogress", "willreturn"].iter().any(|key| context.has_attribute(inner, key)) {
        removed.push("mustprogress");
    }
    for key in context.all_attributes(outer).map(|attribute| context.text(attribute.key)) {
        let is_lost = match rule(key) {
            Some(Rule::Shared) => stated(context, outer, key) > stated(context, inner, key),
            Some(Rule::Greatest) => !context.has_attribute(inner, key),
            _ => false,
        };
        if is_lost {
            removed.push(key);
        }
    }
    for attribute in context.all_attributes(inner) {
        let key = context.text(attribute.key);
        let [ours, theirs] = [outer, inner].map(|attributes| stated(context, attributes, key));
        let [current, needed] = [ours, theirs].map(|text| text?.parse::<u64>().ok());
        let is_adopted = match rule(key) {
            Some(Rule::Inherited) => ours.is_none() && theirs.is_some(),
            Some(Rule::Least) => current.is_none() || needed < current,
            Some(Rule::Greatest) => current.is_some() && needed > current,
            Some(Rule::Protection) => protection(context, outer)
                .is_some_and(|level| Some(level) < protection(context, inner)),
            _ => false,
        };
        if is_adopted {
            added.push(*attribute);
            if rule(key) == Some(Rule::Protection) {
                removed.extend(PROTECTIONS);
            }
        }
    }
    editor.set_attributes(context.edited_attributes(outer, &removed, &added));
}

fn rule(key: &str) -> Option<Rule> {
    static BY_NAME: LazyLock<FxHashMap<&str, Rule>> = LazyLock::new(|| {
        let named = |&(rule, names): &(Rule, &'static str)| {
            names.split_whitespace().map(move |name| (name, rule))
        };
        RULES.iter().flat_map(named).collect()
    });
    let key = key.trim_matches('"');
    let families = key.match_indices(['-', '_']).take(3).map(|(end, _)| &key[..=end]);
    std::iter::once(key).chain(families).find_map(|name| BY_NAME.get(name).copied())
}

/// The value of an attribute, or "" if it takes none. One that is `"false"` counts as absent.
fn stated<'c>(context: &'c Context, attributes: Attributes, key: &str) -> Option<&'c str> {
    context.attribute(attributes, key)?;
    let value = context.attribute_text(attributes, key).unwrap_or_default().trim_matches('"');
    (value != "false").then_some(value)
}

fn protection(context: &Context, attributes: Attributes) -> Option<usize> {
    PROTECTIONS.iter().rposition(|key| context.has_attribute(attributes, key))
}
