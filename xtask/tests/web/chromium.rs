//! Headless Chromium with one page, driven by the DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Cursor, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;

/// It reaches nothing but this machine, and draws on the CPU.
const FLAGS: &[&str] = &[
    "--headless",
    "--remote-debugging-pipe",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--force-color-profile=srgb",
    "--enable-unsafe-webgpu",
    "--enable-unsafe-swiftshader",
    "--use-webgpu-adapter=swiftshader",
    "--use-angle=swiftshader",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
];

/// Each frame costs much on the CPU, so a page draws one only when the test is about to look.
const FRAMES_ON_DEMAND: &str = "{
    const due = new Map();
    let count = 0;
    globalThis.requestAnimationFrame = (draw) => (due.set(++count, draw), count);
    globalThis.cancelAnimationFrame = (id) => due.delete(id);
    globalThis.drawFrame = () => [...due].forEach(([id, draw]) => due.delete(id) && draw(performance.now()));
}";

/// It is only there to end a test that has failed.
const PATIENCE: Duration = Duration::from_secs(90);

pub struct Chromium {
    process: Child,
    messages: BufReader<ChildStdout>,
    session: Option<Value>,
    last_id: u64,
    /// All that the page has logged or thrown.
    pub console: String,
    _profile: TempDir,
}

impl Chromium {
    /// `prelude` runs before the page's own scripts.
    pub fn open(url: &str, prelude: &str) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let program = std::env::var_os("CHROMIUM").unwrap_or("chromium".into());
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        // Chromium takes its commands on descriptor 3, and answers on 4.
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#]).arg(program);
        command.args(FLAGS).args(is_root.then_some("--no-sandbox"));
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        // It brings its own Vulkan, which those of the other tests must not replace.
        for name in ["LD_LIBRARY_PATH", "VK_ICD_FILENAMES", "VK_DRIVER_FILES"] {
            command.env_remove(name);
        }
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (messages, console) = (BufReader::new(process.stdout.take().unwrap()), String::new());
        let mut it =
            Self { process, messages, session: None, last_id: 0, console, _profile: profile };

        let target = it.call("Target.createTarget", json!({ "url": "about:blank" }));
        let wanted = json!({ "targetId": target["targetId"], "flatten": true });
        it.session = Some(it.call("Target.attachToTarget", wanted)["sessionId"].take());
        for domain in ["Page", "Runtime", "Log"] {
            it.call(&format!("{domain}.enable"), json!({}));
        }
        let screen =
            json!({ "width": 960, "height": 600, "deviceScaleFactor": 1, "mobile": false });
        it.call("Emulation.setDeviceMetricsOverride", screen);
        let script = json!({ "source": format!("{FRAMES_ON_DEMAND}\n{prelude}") });
        it.call("Page.addScriptToEvaluateOnNewDocument", script);
        it.call("Page.navigate", json!({ "url": url }));
        it
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let mut call = json!({ "id": self.last_id, "method": method, "params": params });
        self.session.iter().for_each(|session| call["sessionId"] = session.clone());
        let _ = write!(self.process.stdin.as_ref().unwrap(), "{call}\0");
        loop {
            let mut bytes = Vec::new();
            self.messages.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "no `chromium` runs; put it on PATH, or set CHROMIUM");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            if message["id"] == self.last_id {
                return message["result"].take();
            }
            let params = &message["params"];
            let texts = [
                &params["args"][0]["value"],
                &params["entry"]["text"],
                &params["exceptionDetails"]["exception"]["description"],
            ];
            self.console
                .extend(texts.iter().filter_map(|it| it.as_str()).flat_map(|it| [it, "\n"]));
        }
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        self.call("Runtime.evaluate", json!({ "expression": expression }))["result"]["value"].take()
    }

    /// What the user would see after one more frame. There is none while the page is being loaded.
    pub fn screenshot(&mut self) -> Option<Picture> {
        self.evaluate("drawFrame()");
        let shot = self.call("Page.captureScreenshot", json!({ "optimizeForSpeed": true }));
        let png = BASE64_STANDARD.decode(shot["data"].as_str()?).unwrap();
        let mut reader = png::Decoder::new(Cursor::new(&png)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        Some(Picture { png, bytes, info })
    }

    /// Takes screenshots until `is_done`, which also gets the console.
    #[track_caller]
    pub fn until(&mut self, is_done: impl Fn(&Picture, &str) -> bool) -> Picture {
        let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("chromium.png");
        let started = Instant::now();
        while started.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(300));
            let Some(picture) = self.screenshot() else { continue };
            std::fs::write(&path, &picture.png).unwrap();
            assert!(!self.console.contains("panicked at"), "{}", self.console);
            if is_done(&picture, &self.console) {
                return picture;
            }
        }
        panic!("the page looks like {}, and says:\n{}", path.display(), self.console);
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // It ends, with its children, when its pipe is closed.
        drop(self.process.stdin.take());
        let _ = std::io::copy(&mut self.messages, &mut std::io::sink());
        let _ = self.process.wait();
    }
}

pub struct Picture {
    png: Vec<u8>,
    bytes: Vec<u8>,
    info: png::OutputInfo,
}

impl Picture {
    pub fn at(&self, x: usize, y: usize) -> [u8; 3] {
        let start = y * self.info.line_size + x * self.info.color_type.samples();
        *self.bytes[start..].first_chunk().unwrap()
    }
}
