//! A page or a worker. It imports the few functions that it calls, which both of them have.

use std::io;
use std::time::Duration;

use js_sys::{Function, Object, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::Response;
use crate::reload::published::PAGE_PLATFORM;

pub const PLATFORM: &str = PAGE_PLATFORM;
pub const SCHEMES: &[&str] = &["http://", "https://"];

/// Without a limit, a request over a network that has gone might never end.
const LONGEST_REQUEST_MS: u32 = 60_000;

#[wasm_bindgen]
extern "C" {
    type Fetched;
    #[wasm_bindgen(method, getter)]
    fn status(this: &Fetched) -> u16;
    #[wasm_bindgen(method, js_name = arrayBuffer)]
    fn array_buffer(this: &Fetched) -> Promise;

    fn fetch(url: &str, options: &Object) -> Promise;
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Function, milliseconds: f64);
    #[wasm_bindgen(js_namespace = AbortSignal)]
    fn timeout(milliseconds: u32) -> JsValue;
    #[wasm_bindgen(js_namespace = console)]
    fn warn(text: &str);
}

pub fn is_away_from_the_daemon() -> bool {
    true
}

/// A page has global variables in place of an environment.
pub fn variable(name: &str) -> Option<String> {
    Reflect::get(&js_sys::global(), &name.into()).ok()?.as_string()
}

pub fn log(text: &str) {
    warn(text);
}

pub fn spawn<F: Future<Output = ()> + 'static>(task: impl FnOnce() -> F) -> io::Result<()> {
    wasm_bindgen_futures::spawn_local(task());
    Ok(())
}

pub async fn sleep(pause: Duration) {
    let timer = Promise::new(&mut |wake, _| set_timeout(&wake, pause.as_secs_f64() * 1000.0));
    let _ = JsFuture::from(timer).await;
}

/// `None` if no whole answer came, or the browser kept it from us.
pub async fn get(url: &str, token: Option<&str>) -> Option<Response> {
    let set =
        |object: &Object, key: &str, value: JsValue| Reflect::set(object, &key.into(), &value);
    let (options, headers) = (Object::new(), Object::new());
    if let Some(token) = token {
        set(&headers, "Authorization", format!("Bearer {token}").into()).ok()?;
    }
    set(&options, "headers", headers.into()).ok()?;
    // Tabs that ask the same question would otherwise take turns at the browser's cache.
    set(&options, "cache", "no-store".into()).ok()?;
    set(&options, "signal", timeout(LONGEST_REQUEST_MS)).ok()?;
    let fetched: Fetched = JsFuture::from(fetch(url, &options)).await.ok()?.unchecked_into();
    let body = JsFuture::from(fetched.array_buffer()).await.ok()?;
    Some(Response { status: fetched.status(), body: Uint8Array::new(&body).to_vec() })
}
