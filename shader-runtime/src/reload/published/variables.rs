//! The names of the variables that both sides know.

/// The daemon's address, for a game that follows it over the network.
pub const URL: &str = "SHADER_RELOAD_URL";
/// The secret that the daemon asks of such a game.
pub const TOKEN: &str = "SHADER_RELOAD_TOKEN";
/// Set by `watch --run` when the daemon prints to the game's own terminal.
pub const SHARES_TERMINAL: &str = "SHADER_RELOAD_SHARES_TERMINAL";
/// Set by `watch --run`: the shaders' constants that the game's Rust names, with commas.
pub const CONSTANTS: &str = "SHADER_RELOAD_CONSTANTS";
