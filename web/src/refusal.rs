//! Errors on their way to JavaScript.

use passlens::workbench;
use wasm_bindgen::prelude::*;

/// The name of the `Error` that a question without an answer throws. Any other means a fault in the
/// engine or its caller.
const NAME: &str = "Refusal";

pub(crate) type Thrown<T> = Result<T, JsValue>;

pub(crate) fn refusal(error: impl std::fmt::Display) -> JsValue {
    let thrown = js_sys::Error::new(&error.to_string());
    thrown.set_name(NAME);
    thrown.into()
}

/// What is only absent is `undefined`, since a newer text may have overtaken the question.
pub(crate) fn answer<T>(result: workbench::Result<T>) -> Thrown<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.is_absence() => Ok(None),
        Err(error) => Err(refusal(error)),
    }
}

/// Has the message of a panic passed to `listener`, since the trap that follows does not say it.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(
    #[wasm_bindgen(unchecked_param_type = "(message: string) => void")] listener: js_sys::Function,
) {
    thread_local!(static LISTENER: std::cell::Cell<Option<js_sys::Function>> = Default::default());
    LISTENER.set(Some(listener));
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        if let Some(listener) = LISTENER.take() {
            // A listener that throws can add nothing to a panic.
            let _ = listener.call1(&JsValue::NULL, &panic.to_string().into());
        }
    }));
}
