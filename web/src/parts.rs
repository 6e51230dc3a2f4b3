//! The site's engine is cut into parts after it is linked, and asks for each at its first call.

use std::cell::RefCell;

use js_sys::Function;
use wasm_bindgen::prelude::*;

thread_local! {
    static LOAD: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// `load` must have instantiated the part when it returns. What it throws is thrown on.
#[wasm_bindgen(js_name = connectParts)]
pub fn connect_parts(
    #[wasm_bindgen(unchecked_param_type = "(part: number) => void")] load: Function,
) {
    LOAD.set(Some(load));
}

/// Only the stubs that stand for a part's functions call this.
#[wasm_bindgen(js_name = loadPart)]
pub fn load_part(part: u32) {
    let load = LOAD.with_borrow(Clone::clone).expect("the parts are connected");
    if let Err(error) = load.call1(&JsValue::NULL, &part.into()) {
        wasm_bindgen::throw_val(error);
    }
}
