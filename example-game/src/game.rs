//! The rules: roll a ball over a floating island, and gather the gems before the time is up.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::art::noise;

pub const GOAL: u32 = 25;
pub const TIME_LIMIT: f32 = 60.0;
pub const BALL_RADIUS: f32 = 0.4;
const GEMS_AT_ONCE: usize = 4;

/// The island from above. A digit is how many blocks stand on a tile, and a space is a hole.
const MAP: [&str; 11] = [
    "   0000000   ",
    " 30000200003 ",
    " 00000000000 ",
    "0000 000 1000",
    "0010000000000",
    "0000000000000",
    "0000000000200",
    "0001 000 0000",
    " 00000000000 ",
    " 10000000001 ",
    "   0000000   ",
];

/// The middle of each tile, and how many blocks stand on it.
pub fn tiles() -> impl Iterator<Item = (Vec2, u32)> {
    MAP.iter().zip(-5i8..).flat_map(|(row, z)| {
        let tile =
            move |(mark, x): (char, i8)| Some((vec2(x.into(), z.into()), mark.to_digit(10)?));
        row.chars().zip(-6..).filter_map(tile)
    })
}

pub struct Game {
    pub ball: Vec3,
    pub spin: Quat,
    velocity: Vec3,
    pub gems: Vec<Vec3>,
    gems_placed: u32,
    /// Where a gem was taken in the last step.
    pub taken: Option<Vec3>,
    pub score: u32,
    pub time_left: f32,
    /// Seconds since the start, which go on after the end.
    pub clock: f32,
}

impl Game {
    pub fn new() -> Self {
        let mut game = Self {
            ball: Vec3::Y * BALL_RADIUS,
            spin: Quat::IDENTITY,
            velocity: Vec3::ZERO,
            gems: Vec::new(),
            gems_placed: 0,
            taken: None,
            score: 0,
            time_left: TIME_LIMIT,
            clock: 0.0,
        };
        game.place_gems();
        game
    }

    pub fn is_over(&self) -> bool {
        self.score >= GOAL || self.time_left <= 0.0
    }

    /// Moves on by `elapsed` seconds, with the ball pushed right and towards the viewer by `push`.
    pub fn step(&mut self, push: Vec2, elapsed: f32) {
        self.clock += elapsed;
        self.taken = None;
        if self.is_over() {
            return;
        }
        self.time_left = (self.time_left - elapsed).max(0.0);
        self.roll(push.clamp_length_max(1.0), elapsed);
        if let Some(near) = self.gems.iter().position(|gem| gem.distance(self.ball) < 0.75) {
            self.taken = Some(self.gems.remove(near));
            self.score += 1;
            self.place_gems();
        }
    }

    /// A push towards the nearest gem, for when nobody plays.
    pub fn autopilot(&self) -> Vec2 {
        let ways = self.gems.iter().map(|gem| (*gem - self.ball).xz());
        let nearest = ways.min_by(|a, b| a.length().total_cmp(&b.length()));
        let way = nearest.unwrap_or_default().normalize_or_zero();
        // Weaving takes the ball round a block that is in its way.
        way + way.perp() * 0.6 * (self.clock * 3.0).sin() - self.velocity.xz() * 0.1
    }

    fn roll(&mut self, push: Vec2, elapsed: f32) {
        let drag = self.velocity.with_y(0.0) * 2.2;
        self.velocity += (vec3(push.x, -1.0, push.y) * 14.0 - drag) * elapsed;
        self.ball += self.velocity * elapsed;
        for (tile, blocks) in tiles() {
            let low = vec3(tile.x - 0.5, -1.0, tile.y - 0.5);
            let high = vec3(tile.x + 0.5, blocks as f32, tile.y + 0.5);
            let (away, distance) = (self.ball - self.ball.clamp(low, high)).normalize_and_length();
            if distance < BALL_RADIUS {
                self.ball += away * (BALL_RADIUS - distance);
                self.velocity -= away * self.velocity.dot(away).min(0.0) * 1.3;
            }
        }
        let turn = Vec3::Y.cross(self.velocity) * elapsed / BALL_RADIUS;
        self.spin = (Quat::from_scaled_axis(turn) * self.spin).normalize();
        if self.ball.y < -8.0 {
            (self.ball, self.velocity) = (Vec3::Y * 3.0, Vec3::ZERO);
        }
    }

    fn place_gems(&mut self) {
        let free: Vec<_> = tiles().filter(|(_, blocks)| *blocks == 0).collect();
        while self.gems.len() < GEMS_AT_ONCE {
            self.gems_placed += 1;
            let (tile, _) = free[(noise(self.gems_placed, 0) * free.len() as f32) as usize];
            let gem = vec3(tile.x, 0.55, tile.y);
            if gem.distance(self.ball) > 2.5 && !self.gems.contains(&gem) {
                self.gems.push(gem);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(push: impl Fn(&Game) -> Vec2) -> Game {
        let mut game = Game::new();
        while !game.is_over() {
            game.step(push(&game), 1.0 / 60.0);
        }
        game
    }

    #[test]
    fn it_can_be_won() {
        assert_eq!(play(Game::autopilot).score, GOAL);
    }

    #[test]
    fn a_ball_at_rest_stays_and_loses() {
        let game = play(|_| Vec2::ZERO);
        assert_eq!((game.score, game.time_left), (0, 0.0));
        assert!(game.ball.distance(Vec3::Y * BALL_RADIUS) < 0.05, "{}", game.ball);
    }
}
