/// The colour of the score and of the time bar. Change it while the game runs.
const HUD_COLOR = vec3f(1.0, 1.0, 1.0);

@group(0) @binding(0) var scene: texture_2d<f32>;
@group(0) @binding(1) var bloom: texture_2d<f32>;
/// The colour to show for each colour, both in gamma 2.
@group(0) @binding(2) var color_table: texture_3d<f32>;
@group(0) @binding(3) var blending: sampler;
// shader-build: unfilterable
@group(0) @binding(4) var hud: texture_2d<f32>;
// shader-build: non-filtering
@group(0) @binding(5) var blocky: sampler;

fn grade(light: vec3f) -> vec3f {
    let entries = vec3f(textureDimensions(color_table));
    let color = sqrt(1.0 - exp(-1.3 * light));
    let graded = textureSample(color_table, blending, (color * (entries - 1.0) + 0.5) / entries).rgb;
    return graded * graded;
}

@fragment
fn fs_main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let light = textureSample(scene, blending, uv).rgb + textureSample(bloom, blending, uv).rgb;
    let vignette = 1.0 - 0.9 * dot(uv - 0.5, uv - 0.5);
    // Red is the ink, and green its shadow.
    let text = textureSample(hud, blocky, uv).rg;
    return vec4f(mix(grade(light * vignette) * (1.0 - text.g), HUD_COLOR, text.r), 1.0);
}
