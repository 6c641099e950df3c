//! An X server with no monitor, for programs that open a window.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

/// How many pixels have each colour, given as red, green and blue.
pub type Colors = BTreeMap<[u8; 3], usize>;

/// A black screen of 1024 by 768 pixels. It has no window manager, so a window opens at its corner.
pub struct Screen {
    server: Child,
    display: String,
    folder: TempDir,
}

impl Screen {
    /// Starts Xvfb, and waits until it takes connections.
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -nolisten tcp -nocursor -noreset -screen 0 1024x768x24".split(' '));
        xvfb.arg("-fbdir").arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = xvfb.spawn().expect("Xvfb is missing: run scripts/install-tools");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb did not start").unwrap());
        Self { server, display, folder }
    }

    /// Has the program, and those that it starts, open their windows here.
    pub fn attach<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY")
    }

    /// The rows of pixels, from the top.
    pub fn rows(&self) -> Vec<Vec<[u8; 3]>> {
        // The file is in the format of `xwd`: a header of big-endian words, a colour map, and rows.
        let file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]) as usize;
        let (header_size, row_size, map_entries) = (field(0), field(12), field(19));
        let rows = file[header_size + 12 * map_entries..].chunks_exact(row_size);
        let color = |&[blue, green, red, _]: &[u8; 4]| [red, green, blue];
        rows.map(|row| row.as_chunks().0.iter().map(color).collect()).collect()
    }

    /// The colours of every fourth pixel of every fourth row, apart from black.
    pub fn colors(&self) -> Colors {
        let mut colors = Colors::new();
        for row in self.rows().into_iter().step_by(4) {
            for color in row.into_iter().step_by(4).filter(|color| *color != [0; 3]) {
                *colors.entry(color).or_default() += 1;
            }
        }
        colors
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // When it is killed outright, it leaves its socket and its lock file behind.
        let _ =
            Command::new("sh").args(["-c", "kill \"$0\"", &self.server.id().to_string()]).status();
        let _ = self.server.wait();
    }
}
