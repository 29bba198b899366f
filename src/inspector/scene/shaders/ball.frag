uniform sampler2D numbers;   // Four rows of four.
uniform float cloth;         // 1 where there is cloth to sink below and to throw light back, and otherwise 0.

in vec2 offset;
flat in vec4 sphere;
flat in vec4 turn;
flat in vec4 coat;
flat in float pixel;
out vec4 color;

const vec3 IVORY = vec3(0.965, 0.95, 0.9);

float within(float value, float limit) {
    return smoothstep(-0.6 * pixel, 0.6 * pixel, limit - value);
}

void main() {
    float reach = length(offset), cover = clamp((1.0 - reach) / pixel + 0.5, 0.0, 1.0);
    if (cover <= 0.0) discard;
    vec3 eye = towards_eye(sphere.xyz), right = normalize(cross(axes[1], eye));
    vec2 disc = offset / max(reach, 1.0);
    float bulge = sqrt(max(1.0 - dot(disc, disc), 0.0));
    vec3 n = right * disc.x + cross(eye, right) * disc.y + eye * bulge;
    vec4 surface = project(sphere.xyz + n * sphere.w);
    gl_FragDepth = 0.5 + 0.5 * surface.z / surface.w;

    // The same point in the ball's own frame.
    vec3 own = n + 2.0 * cross(turn.xyz, cross(turn.xyz, n) - turn.w * n), albedo = coat.rgb;
    if (coat.w > 0.5) {
        if (coat.w > 8.5) albedo = mix(IVORY, albedo, within(abs(own.y), 0.6));
        float cell = coat.w - 1.0;
        vec2 face = clamp(vec2(own.x * sign(own.z), own.y) + 0.5, 0.02, 0.98);
        vec2 uv = (face + vec2(mod(cell, 4.0), 3.0 - floor(cell / 4.0))) / 4.0;
        vec3 label = textureLod(numbers, uv, log2(128.0 * pixel) - 0.4).rgb;
        albedo = mix(albedo, label, within(length(own.xy), 0.5));
    } else if (coat.w < -0.5) {
        vec3 far = abs(own);
        float spot = within(sqrt(max(1.0 - pow(max(far.x, max(far.y, far.z)), 2.0), 0.0)), 0.17);
        albedo = mix(albedo, min(albedo.g, albedo.b) > 0.8 ? vec3(0.8, 0.13, 0.13) : IVORY, spot);
    }
    float sunk = mix(1.0 - 0.75 * cloth, 1.0, smoothstep(-1.5, 0.8, sphere.z / sphere.w));
    vec3 bounce = cloth * vec3(0.03, 0.16, 0.09) * max(0.3 - n.z, 0.0);
    vec3 light = vec3(0.16 + 0.2 * bulge + 0.72 * max(dot(n, LAMP), 0.0)) + bounce;
    float glint = pow(max(dot(n, normalize(LAMP + eye)), 0.0), 110.0);
    float sheen = 0.05 * pow(1.0 - bulge, 3.0);
    color = vec4(to_screen(sunk * sunk * (to_linear(albedo) * light + 0.8 * glint + sheen)), cover);
}
