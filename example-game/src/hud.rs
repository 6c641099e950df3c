//! The score, the time and messages, drawn into a small texture in a font of 3 by 5 texels.

use shader_runtime::wgpu_31::format::Rg8Unorm;
use shader_runtime::wgpu_31::{D2, Texture};

use crate::game::{GOAL, Game, TIME_LIMIT};

const WIDTH: usize = 480;
const HEIGHT: usize = 270;

const LETTERS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ.,:;/!-_`'()<>=^";
/// For each of `LETTERS`, five rows of three bits: one octal digit a row.
#[rustfmt::skip]
const GLYPHS: [u16; LETTERS.len()] = [
    0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717,
    0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152,
    0o55655, 0o44447, 0o57755, 0o65555, 0o25552, 0o65644, 0o25573, 0o65655, 0o34216, 0o72222,
    0o55557, 0o55552, 0o55775, 0o55255, 0o55222, 0o71247, 0o00002, 0o00024, 0o02020, 0o02024,
    0o11244, 0o22202, 0o00700, 0o00007, 0o42000, 0o22000, 0o12221, 0o42224, 0o12421, 0o42124,
    0o07070, 0o25000,
];

pub struct Hud {
    pub texture: Texture<D2, Rg8Unorm>,
    /// Ink, and the shadow that sets it off.
    texels: Vec<[u8; 2]>,
}

impl Hud {
    pub fn new(device: &wgpu::Device) -> Self {
        let texture = Texture::new(device, "hud", [WIDTH as u32, HEIGHT as u32]);
        Self { texture, texels: Vec::new() }
    }

    pub fn update(&mut self, queue: &wgpu::Queue, game: &Game, shader_error: Option<&str>) {
        self.texels = vec![[0; 2]; WIDTH * HEIGHT];
        self.rectangle(0, 0, (game.time_left / TIME_LIMIT * WIDTH as f32) as usize, 3);
        self.text(8, 10, 3, &format!("GEMS {}/{GOAL}", game.score));
        self.text(WIDTH - 90, 10, 3, &format!("TIME {:2}", game.time_left.ceil()));
        self.centered(
            HEIGHT - 12,
            1,
            "ARROWS OR WASD: ROLL    T: TOON LOOK    R: RESTART    ESC: QUIT",
        );
        if game.is_over() {
            self.centered(100, 6, if game.score >= GOAL { "YOU WIN!" } else { "TIME IS UP" });
        }
        for (row, line) in shader_error.unwrap_or_default().lines().enumerate() {
            self.text(8, 36 + row * 7, 1, line);
        }
        self.texture.write(queue, 0, &self.texels);
    }

    fn centered(&mut self, top: usize, scale: usize, text: &str) {
        self.text(WIDTH / 2 - text.len() * 2 * scale, top, scale, text);
    }

    fn text(&mut self, left: usize, top: usize, scale: usize, text: &str) {
        for (column, letter) in text.chars().enumerate() {
            let glyph = LETTERS.find(letter.to_ascii_uppercase()).map_or(0, |index| GLYPHS[index]);
            for bit in (0..15).filter(|bit| glyph & (0o40000 >> bit) != 0) {
                let (x, y) = (column * 4 + bit % 3, bit / 3);
                self.rectangle(left + x * scale, top + y * scale, scale, scale);
            }
        }
    }

    fn rectangle(&mut self, left: usize, top: usize, width: usize, height: usize) {
        for y in top..(top + height).min(HEIGHT - 1) {
            for x in left..(left + width).min(WIDTH - 1) {
                self.texels[y * WIDTH + x][0] = 255;
                self.texels[(y + 1) * WIDTH + x + 1][1] = 200;
            }
        }
    }
}
