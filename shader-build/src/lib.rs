//! Compiles a game's shaders.
#![allow(dead_code)]

mod back;
mod bindings;
mod front;
mod interface;
mod passes;
mod problem;
mod reflect;
mod settings;
mod shader;
mod source;
mod stamp;
mod tools;
mod unit;
