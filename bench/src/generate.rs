//! A project of any size: lit materials that share a camera, lighting and noise by import.

use std::path::{Path, PathBuf};
use std::{fs, io};

const LIBRARIES: [(&str, &str); 3] = [
    ("camera", include_str!("../shaders/camera.wgsl")),
    ("lighting", include_str!("../shaders/lighting.wgsl")),
    ("noise", include_str!("../shaders/noise.wgsl")),
];
const FOLDER_SIZE: usize = 100;

pub fn shader_path(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("set{}/material{number}.wgsl", number / FOLDER_SIZE))
}

/// No two are alike. The even ones import `noise`, and `edit` changes a number in the body.
pub fn shader(number: usize, edit: usize) -> String {
    let text =
        include_str!("../shaders/material.wgsl").replace("SEED", &format!("{number}.{edit}1"));
    if number.is_multiple_of(2) {
        return text;
    }
    text.replace("import package::lib::noise::noise;\n", "").replace("noise(in.uv", "length(in.uv")
}

pub fn project(folder: &Path, shaders: usize) -> io::Result<()> {
    let libraries =
        LIBRARIES.map(|(name, text)| (folder.join(format!("lib/{name}.wgsl")), text.to_owned()));
    let shaders = (0..shaders).map(|number| (shader_path(folder, number), shader(number, 0)));
    shaders.chain(libraries).try_for_each(|(path, text)| {
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)
    })
}
