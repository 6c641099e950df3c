//! Following the shaders that the daemon publishes.
