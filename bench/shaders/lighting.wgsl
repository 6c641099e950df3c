const PI = 3.14159265;

fn distribution(n_dot_h: f32, roughness: f32) -> f32 {
    let alpha = roughness * roughness;
    let divisor = n_dot_h * n_dot_h * (alpha * alpha - 1.0) + 1.0;
    return alpha * alpha / (PI * divisor * divisor);
}

fn fresnel(cosine: f32, base: vec3f) -> vec3f {
    return base + (1.0 - base) * pow(1.0 - cosine, 5.0);
}

fn shade(albedo: vec3f, normal: vec3f, view: vec3f, light: vec3f, roughness: f32) -> vec3f {
    let halfway = normalize(view + light);
    let reflected = fresnel(max(dot(halfway, view), 0.0), vec3f(0.04));
    let specular = reflected * distribution(max(dot(normal, halfway), 0.0), roughness);
    return ((1.0 - reflected) * albedo / PI + specular) * max(dot(normal, light), 0.0);
}
