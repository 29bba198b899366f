//! Drawing the table and the balls with OpenGL, through three-d.

use std::cell::RefCell;
use std::sync::Arc;

use eframe::egui::{PaintCallback, PaintCallbackInfo, Painter};
use eframe::glow::HasContext;
use eframe::{egui_glow, glow};
use three_d::{
    Blend, ClearState, Context, DepthTest, InstanceBuffer, Interpolation, Mat3, Mipmap, Program,
    RenderStates, RenderTarget, ScissorBox, Texture2D, Vec2, Vec3, Vec4, VertexBuffer, Viewport,
    Wrapping, WriteMask,
};

use super::camera::{Lens, TANGENT};
use super::mesh::Mesh;
use super::specks;
use crate::inspector::session::snapshot::{Body, Snapshot};
use crate::model::{Space, World};
use crate::render::drawing::{Anchor, Drawing, Ink};
use crate::render::{look, outline};

/// The table's buffers, and the world that they were made from.
struct TableBuffers {
    world: World,
    positions: VertexBuffer<Vec3>,
    normals: VertexBuffer<Vec3>,
    finishes: VertexBuffer<Vec4>,
}

/// What lives on the graphics card.
struct Resources {
    context: Context,
    table: Program,
    shadow: Program,
    ball: Program,
    disc: Program,
    numbers: Texture2D,
    square: VertexBuffer<Vec2>,
    /// Each ball's centre and radius.
    places: InstanceBuffer<Vec4>,
    /// Each ball's orientation, as a quaternion.
    turns: InstanceBuffer<Vec4>,
    /// Each ball's colour and pattern.
    paints: InstanceBuffer<Vec4>,
    buffers: Option<TableBuffers>,
}

thread_local! {
    /// A context belongs to the thread that draws, and in a browser cannot be sent to a callback.
    static RESOURCES: RefCell<Option<Resources>> = const { RefCell::new(None) };
}

/// The right to draw. The default has no graphics card, and draws nothing.
#[derive(Default)]
pub struct Gpu(());

impl Gpu {
    pub fn new(gl: Arc<glow::Context>) -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        // An older driver may compile the shaders, and then draw every ball as the first.
        let (version, is_embedded) =
            ([gl.version().major, gl.version().minor], gl.version().is_embedded);
        if version < if is_embedded { [3, 0] } else { [3, 3] } {
            let family = if is_embedded { "OpenGL ES" } else { "OpenGL" };
            return Err(
                format!("this display has only {family} {}.{}", version[0], version[1]).into()
            );
        }
        let context = Context::from_gl_context(gl)?;
        let program = |vertex: &str, fragment: &str| {
            let [vertex, fragment] =
                [vertex, fragment].map(|own| [include_str!("shaders/common.glsl"), own].concat());
            Program::from_source(&context, &vertex, &fragment)
        };
        let ball = include_str!("shaders/ball.vert");
        let corners =
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        let resources = Resources {
            table: program(include_str!("shaders/table.vert"), include_str!("shaders/table.frag"))?,
            shadow: program(
                include_str!("shaders/shadow.vert"),
                include_str!("shaders/shadow.frag"),
            )?,
            ball: program(ball, include_str!("shaders/ball.frag"))?,
            disc: program(ball, include_str!("shaders/disc.frag"))?,
            numbers: numbers(&context)?,
            square: VertexBuffer::new_with_data(&context, &corners.map(Vec2::from)),
            places: InstanceBuffer::new(&context),
            turns: InstanceBuffer::new(&context),
            paints: InstanceBuffer::new(&context),
            buffers: None,
            context,
        };
        RESOURCES.set(Some(resources));
        Ok(Self(()))
    }

    /// Frees everything, while there is still a context to free it in.
    pub fn release(&self) {
        RESOURCES.set(None);
    }

    fn later(
        &self,
        painter: &Painter,
        lens: Lens,
        draw: impl Fn(&mut Resources, Pass) + Send + Sync + 'static,
    ) {
        let callback = egui_glow::CallbackFn::new(move |info, _| {
            RESOURCES.with_borrow_mut(|resources| {
                resources.iter_mut().for_each(|own| draw(own, Pass::new(&info, lens)))
            });
        });
        painter.add(PaintCallback { rect: lens.rect, callback: Arc::new(callback) });
    }

    /// Draws the table, and the balls' shadows on it. It also readies the balls, so it comes first.
    pub fn ground(&self, painter: &Painter, lens: Lens, snap: &Arc<Snapshot>) {
        let snap = Arc::clone(snap);
        self.later(painter, lens, move |resources, pass| {
            resources.load_balls(&snap, &lens);
            RenderTarget::screen(&resources.context, pass.screen[0], pass.screen[1])
                .clear_partially(ScissorBox::from(pass.viewport), ClearState::depth(1.0));
            if snap.on_cloth() {
                resources.draw_table(&pass, &snap.world);
                resources.draw_balls(&resources.shadow, &pass, WriteMask::COLOR, DepthTest::Less);
            }
        });
    }

    pub fn balls(&self, painter: &Painter, lens: Lens, space: Space) {
        self.later(painter, lens, move |own, pass| {
            if !space.is_planar() {
                own.ball.use_uniform("cloth", f32::from(space.has_slate()));
                own.ball.use_texture("numbers", &own.numbers);
                own.draw_balls(&own.ball, &pass, WriteMask::COLOR_AND_DEPTH, DepthTest::Less);
            } else {
                own.draw_balls(&own.disc, &pass, WriteMask::COLOR, DepthTest::Always);
            }
        });
    }
}

/// The numbers 1 to 15, in four rows of four.
fn numbers(context: &Context) -> Result<Texture2D, crate::Error> {
    const SIDE: u32 = 512;
    let mut sheet = Drawing::new([SIDE; 2], look::IVORY);
    for number in 1..=15_u8 {
        let [x, y] =
            [(number - 1) % 4, (number - 1) / 4].map(|cell| 128.0 * f32::from(cell) + 64.0);
        // Printed several times over, the light face becomes a bold one.
        for [dx, dy] in [[-2.0, -2.0], [2.0, -2.0], [-2.0, 2.0], [2.0, 2.0]] {
            let size = if number < 10 { 108.0 } else { 86.0 };
            let at = [x + dx, y + dy];
            sheet.text(number.to_string(), at, size, Anchor::Middle, Ink(look::INK, 1.0));
        }
    }
    let (smooth, edge) = (Interpolation::Linear, Wrapping::ClampToEdge);
    let mipmap = Some(Mipmap::default());
    let texture =
        Texture2D::new_empty::<[u8; 4]>(context, SIDE, SIDE, smooth, smooth, mipmap, edge, edge);
    texture.fill(sheet.pixels()?.data().as_chunks::<4>().0);
    Ok(texture)
}

/// Where one callback draws.
struct Pass {
    lens: Lens,
    viewport: Viewport,
    screen: [u32; 2],
}

fn single(v: crate::Vec3) -> Vec3 {
    Vec3::new(v.x as f32, v.y as f32, v.z as f32)
}

impl Pass {
    fn new(info: &PaintCallbackInfo, lens: Lens) -> Self {
        let area = info.viewport_in_pixels();
        let [width, height] = [area.width_px, area.height_px].map(|side| side.max(1) as u32);
        let viewport = Viewport { x: area.left_px, y: area.from_bottom_px, width, height };
        Self { lens, viewport, screen: info.screen_size_px }
    }

    fn aim(&self, program: &Program) {
        let ([right, up, back], tangent) = (self.lens.axes.map(single), TANGENT as f32);
        let (flat, pixel) =
            (f32::from(self.lens.flat), 2.0 * tangent / self.viewport.height as f32);
        let lens =
            Vec4::new(1.0 / (tangent * self.lens.rect.aspect_ratio()), 1.0 / tangent, flat, pixel);
        program.use_uniform_if_required("axes", Mat3::from_cols(right, up, back));
        program.use_uniform_if_required("lens", lens);
    }
}

impl Resources {
    fn load_balls(&mut self, snap: &Snapshot, lens: &Lens) {
        let [mut places, mut turns, mut paints]: [Vec<Vec4>; 3] = Default::default();
        // A planet is far smaller than a pixel. The fewer the bodies, the more points each may take.
        let points = match snap.bodies.len() {
            ..=32 => 2.5,
            33..=2000 => 1.3,
            _ => 0.0,
        };
        let (least, speck) = (points / lens.flat_scale(), specks::limit(snap, lens));
        let in_sight = |body: &Body| {
            let near = lens.rect.expand(lens.size(body.position, body.radius) + 4.0);
            snap.on_cloth() || lens.spot(body.position).is_some_and(|spot| near.contains(spot))
        };
        for body in snap.bodies.iter().filter(|body| body.radius >= speck && in_sight(body)) {
            let mut place = (body.position - lens.target) / lens.distance;
            place.z *= f64::from(!snap.world.space().is_planar());
            let spotted =
                if snap.on_cloth() { snap.scale.unit().is_none() } else { body.spin != [0.0; 3] };
            let pattern = body.paint.number.map_or(-f32::from(spotted), f32::from);
            let color = Vec3::from(body.paint.color.map(|channel| f32::from(channel) / 255.0));
            places.push(single(place).extend((body.radius.max(least) / lens.distance) as f32));
            turns.push(body.turned.into());
            paints.push(color.extend(pattern));
        }
        self.places.fill(&places);
        self.turns.fill(&turns);
        self.paints.fill(&paints);
    }

    fn draw_balls(
        &self,
        program: &Program,
        pass: &Pass,
        write_mask: WriteMask,
        depth_test: DepthTest,
    ) {
        let count = self.places.instance_count();
        if count == 0 {
            return;
        }
        pass.aim(program);
        program.use_vertex_attribute("corner", &self.square);
        for (name, buffer) in
            [("place", &self.places), ("turned", &self.turns), ("paint", &self.paints)]
        {
            if program.requires_attribute(name) {
                program.use_instance_attribute(name, buffer);
            }
        }
        let states = RenderStates {
            write_mask,
            depth_test,
            blend: Blend::TRANSPARENCY,
            ..Default::default()
        };
        program.draw_arrays_instanced(states, pass.viewport, 6, count);
    }

    fn draw_table(&mut self, pass: &Pass, world: &World) {
        self.buffers.take_if(|old| !Arc::ptr_eq(&old.world.obstacles, &world.obstacles));
        let buffers = self.buffers.get_or_insert_with(|| {
            let (mesh, context) = (Mesh::of(world), &self.context);
            let three = |data: Vec<[f32; 3]>| data.into_iter().map(Vec3::from).collect::<Vec<_>>();
            let finishes: Vec<_> = mesh.finishes.into_iter().map(Vec4::from).collect();
            TableBuffers {
                world: world.clone(),
                positions: VertexBuffer::new_with_data(context, &three(mesh.positions)),
                normals: VertexBuffer::new_with_data(context, &three(mesh.normals)),
                finishes: VertexBuffer::new_with_data(context, &finishes),
            }
        });

        let (program, table, lens) = (&self.table, world.table(), &pass.lens);
        let [x, y] = table.size().unwrap_or_default();
        let cushion = table.railed_size().map_or(0.0, |_| outline::rail_widths(table)[0]);
        let ruling = look::round_down(0.1 * lens.distance);
        let mut pockets = [Vec3::new(0.0, 0.0, 0.0); 6];
        for (place, pocket) in pockets.iter_mut().zip(&table.pockets) {
            *place = single(pocket.centre).truncate().extend(pocket.radius as f32);
        }
        pass.aim(program);
        program.use_uniform("camera", single(lens.target).extend(lens.distance as f32));
        program.use_uniform("table", Vec4::from([x, y, cushion, ruling].map(|value| value as f32)));
        program.use_uniform("backdrop", Vec3::from(look::BACKDROP.map(|c| f32::from(c) / 255.0)));
        program.use_uniform_array("pockets", &pockets);
        program.use_vertex_attribute("position", &buffers.positions);
        program.use_vertex_attribute("normal", &buffers.normals);
        program.use_vertex_attribute("finish", &buffers.finishes);
        program.draw_arrays(
            RenderStates::default(),
            pass.viewport,
            buffers.positions.vertex_count(),
        );
    }
}
