//! Compiling the runtime's shaders in each form that is needed, with packs' GLSL in them.

use std::rc::Rc;

use orrery_content::{Content, Diagnostic, Glsl, Location, glsl};
use orrery_sim::Shader;
use orrery_sim::material::Parameter;
use rustc_hash::FxHashMap;

use super::device::{Attributes, Device, LinkedProgram};
use super::layout::FIRST_PARAMETER;
use super::names;

macro_rules! glsl {
    ($($file:literal),*) => { concat!($(include_str!(concat!("../../../../assets/shaders/", $file))),*) };
}

/// A pack's lines are numbered from here, which tells them from ours in any driver's log.
const PACK_LINES: u32 = 20_000;
/// How many iterations all of a pack's loops may make together, for one pixel or vertex.
const LOOP_BUDGET: u32 = 1024;
/// Stand-ins for what only fragment shaders have, so that one file can serve both stages.
const FRAGMENT_ONLY: &str = "#define dFdx(x) (x)\n#define dFdy(x) (x)\n#define fwidth(x) (x)\n#define gl_FragCoord vec4(0.0)\n#define gl_FrontFacing true\n";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ProgramKind {
    Surface,
    Sky,
    Post,
    Quad,
}

impl ProgramKind {
    fn sources(self) -> [&'static str; 2] {
        match self {
            Self::Surface => {
                [glsl!("deforming.glsl", "surface.vert"), glsl!("lighting.glsl", "layers.glsl", "surface.frag")]
            }
            Self::Sky => [glsl!("screen.vert"), glsl!("sky.frag")],
            Self::Post => [glsl!("screen.vert"), glsl!("post.frag")],
            Self::Quad => [glsl!("quad.vert"), glsl!("quad.frag")],
        }
    }

    /// Returns the attributes of each vertex, those of each instance, and those of a vertex's details.
    fn attributes(self) -> [Attributes; 3] {
        match self {
            Self::Surface => [
                &[("meshPoint", 3), ("meshNormal", 3), ("meshUv", 2), ("meshColor", 3)],
                &[
                    ("instanceTranslation", 3),
                    ("instanceRotation", 4),
                    ("instanceScale", 3),
                    ("instanceTint", 4),
                    ("instancePose", 1),
                ],
                &[("meshSecondUv", 2), ("meshAlpha", 1), ("meshTangent", 4), ("meshBones", 4), ("meshWeights", 4)],
            ],
            Self::Sky | Self::Post => [&[("corner", 2)], &[], &[]],
            Self::Quad => [&[("quadPoint", 3), ("quadUv", 2), ("quadColor", 4), ("quadStyle", 4)], &[], &[]],
        }
    }

    fn expected_functions(self) -> &'static str {
        match self {
            Self::Sky => "a sky's shader defines vec3 sky(vec3 direction, vec3 color)",
            Self::Post => "a post effect's shader defines vec3 post(vec2 uv)",
            _ => {
                "a material's shader defines void surface(inout Surface s), void vertex(inout vec3 position, inout vec3 normal), or both"
            }
        }
    }
}

pub(crate) struct ShaderVariant<'a> {
    pub program: ProgramKind,
    pub defines: &'a str,
    pub pack: Option<(&'a Content, &'a Shader)>,
}

#[derive(Default)]
struct CompiledVariant {
    /// The last version of the shader that compiled.
    shader: Option<LinkedProgram>,
    /// The pack's file as it was last tried, and what was wrong with it.
    tried: Option<(Option<Rc<Glsl>>, Option<Diagnostic>)>,
}

#[derive(Default)]
pub(crate) struct Programs {
    compiled: FxHashMap<(ProgramKind, String), CompiledVariant>,
    /// The last version of each pack's file that compiled in some form, for a form that is first needed later.
    last_good: FxHashMap<String, Rc<Glsl>>,
}

impl Programs {
    /// Returns the program of a variant, or None if its pack's shader has never compiled.
    pub fn linked(&mut self, device: &Device, variant: &ShaderVariant) -> Option<LinkedProgram> {
        let parameters = variant.pack.map(|(_, shader)| declare(shader)).unwrap_or_default();
        let file = variant.pack.map_or("", |(_, shader)| &shader.file);
        let compiled =
            self.compiled.entry((variant.program, [variant.defines, &parameters, file].concat())).or_default();
        let glsl = match variant.pack {
            Some((content, shader)) => Some(content.shader(&shader.file)?),
            None => None,
        };
        if compiled
            .tried
            .as_ref()
            .is_none_or(|(tried, _)| tried.as_ref().map(Rc::as_ptr) != glsl.as_ref().map(Rc::as_ptr))
        {
            let made = compile(device, variant, glsl.as_ref().map(|glsl| (&*parameters, &*glsl.code))).map(|shader| {
                if let Some(old) = compiled.shader.replace(shader) {
                    device.delete_program(old);
                }
            });
            match (&made, &glsl, self.last_good.get(file)) {
                (Ok(()), Some(glsl), _) => drop(self.last_good.insert(file.to_owned(), glsl.clone())),
                (Err(_), _, Some(good)) if compiled.shader.is_none() => {
                    compiled.shader = compile(device, variant, Some((&parameters, &good.code))).ok();
                }
                _ => {}
            }
            let error = made.err().map(|log| match &glsl {
                Some(glsl) => explain(&log, glsl, variant.program),
                None => panic!("the driver refused one of the runtime's shaders: {log}"),
            });
            compiled.tried = Some((glsl, error));
        }
        if let (Some((content, _)), Some((_, Some(error)))) = (variant.pack, &compiled.tried) {
            content.note_problem(file, error.clone());
        }
        compiled.shader
    }
}

/// Returns the driver's log if it refuses a plain shader.
pub(crate) fn try_driver(device: &Device) -> Result<(), String> {
    compile(device, &ShaderVariant { program: ProgramKind::Post, defines: "", pack: None }, None)
        .map(|shader| device.delete_program(shader))
}

/// Returns GLSL that declares a pack's parameters as globals, with the function that fills them.
fn declare(shader: &Shader) -> String {
    let (mut globals, mut loads) = (format!("int {} = {LOOP_BUDGET};\n", glsl::BUDGET), String::new());
    for (slot, (name, parameter)) in (FIRST_PARAMETER..).zip(&shader.parameters) {
        let (kind, parts) = if let Parameter::Number(_) = parameter { ("float", "x") } else { ("vec3", "xyz") };
        globals += &format!("{kind} {name};\n");
        loads += &format!("{name} = drawData[{slot}].{parts};\n");
    }
    format!("{globals}void loadParameters() {{\n{loads}}}\n")
}

/// Compiles a shader, or returns the driver's log. `pack` is the declarations of its parameters, and its code.
fn compile(device: &Device, variant: &ShaderVariant, pack: Option<(&str, &str)>) -> Result<LinkedProgram, String> {
    let defines = |function: &str| {
        pack.is_some_and(|(_, code)| code.split_whitespace().collect::<String>().contains(&format!("void{function}(")))
    };
    let own = |flag: &str, is_used: bool| {
        let pack = pack.filter(|_| is_used);
        pack.map(|(parameters, code)| {
            let whole = format!("#define {flag}\n{parameters}#line {}\n{code}\n#line 1\n", PACK_LINES + 1);
            names::apart_from(&variant.program.sources().concat(), &whole)
        })
        .unwrap_or_default()
    };
    let packs = match variant.program {
        ProgramKind::Surface => [
            FRAGMENT_ONLY.to_owned() + &own("PACK_VERTEX", defines("vertex")),
            own("PACK_SURFACE", defines("surface") || !defines("vertex")),
        ],
        _ => [String::new(), own("PACK", true)],
    };
    let [vertex, fragment] = [0, 1].map(|stage| {
        [device.glsl_header(), variant.defines, glsl!("common.glsl"), &packs[stage], variant.program.sources()[stage]]
            .concat()
    });
    device.new_program([&vertex, &fragment], variant.program.attributes())
}

/// Drivers write `0:12(3): error: ...`, `0(12) : error C1: ...` or `ERROR: 0:12: ...`.
fn explain(log: &str, glsl: &Glsl, program: ProgramKind) -> Diagnostic {
    let first = log.lines().find(|line| line.to_lowercase().contains("error")).unwrap_or(log);
    let mut numbers =
        first.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse::<u32>().ok()).take(2);
    let line = numbers.find_map(|number| number.checked_sub(PACK_LINES)).map(|line| line.min(glsl.source.last_line()));
    let message = first.splitn(3, ": ").last().unwrap_or(first).trim().replace(names::PREFIX, "");
    let help = if line.is_some() {
        "it is GLSL ES 3.00, in which 2 is not a float but 2.0 is; a value from TOML is declared under `parameters`"
    } else {
        program.expected_functions()
    };
    Diagnostic::error(format!("the shader does not compile: {message}"))
        .at(Location::new(&glsl.source, line))
        .help(help)
}
