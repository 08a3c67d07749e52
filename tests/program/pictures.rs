//! What the renderer draws, seen through `--screenshot` with no display.

use crate::support::{Folder, Ran};

const SKY: [u8; 3] = [0, 0, 16];
const ORANGE: [u8; 3] = [255, 128, 1];
const GREEN: [u8; 3] = [3, 200, 77];

pub struct Shot {
    pub size: (usize, usize),
    rgba: Vec<u8>,
}

impl Shot {
    pub fn read(folder: &Folder) -> Self {
        let orrery_sim::Picture { width, height, rgba, .. } =
            orrery_content::pictures::decode(&std::fs::read(folder.path("shot.png")).unwrap()).unwrap();
        assert!(rgba.chunks(4).all(|pixel| pixel[3] == 255));
        Self { size: (width as usize, height as usize), rgba }
    }

    pub fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.rgba[4 * (y * self.size.0 + x)..][..3].try_into().unwrap()
    }
}

/// The camera is 10 m from the origin, where a metre is 5 pixels of a 200 by 100 picture.
fn stage(objects: &str) -> Folder {
    let scene = format!("sky.color = \"#000010\"\n{objects}\n[objects.eye]\ntranslation = [0, 0, 10]\ncamera.fov = 90");
    Folder::with(&[
        ("scenes/main.toml", &scene),
        ("materials/orange.toml", "color = \"#ff8001\"\nunlit = true"),
        ("materials/green.toml", "color = \"#03c84d\"\nunlit = true"),
        ("materials/white.toml", "color = [1, 1, 1]"),
    ])
}

fn shoot(folder: &Folder) -> (Shot, u64) {
    let stats = folder.stats("--ticks 1 --size 200x100 --screenshot game/shot.png");
    (Shot::read(folder), stats["drawCalls"].as_u64().unwrap())
}

#[test]
fn shapes_land_where_the_camera_says_in_exactly_their_unlit_colours() {
    let (shot, _) = shoot(&stage(
        r#"objects.near = { shape = { mesh = "cube", material = "orange" }, translation = [8, 4, 0], scale = [4, 4, 0.01] }
        objects.far = { shape = { mesh = "sphere", material = "green" }, translation = [16, 8, -10], scale = 16 }"#,
    ));
    assert_eq!(shot.size, (200, 100));
    assert_eq!([shot.at(131, 21), shot.at(148, 38)], [ORANGE; 2]);
    assert_eq!([shot.at(128, 30), shot.at(140, 41)], [GREEN; 2]);
    assert_eq!([shot.at(60, 30), shot.at(140, 70)], [SKY; 2]);
}

#[test]
fn every_mesh_is_drawn_even_mirrored_but_not_under_a_hidden_parent() {
    let meshes = ["cube", "sphere", "cylinder", "cone", "icosahedron"];
    let row = |(index, mesh): (usize, &&str)| {
        let shape = format!("shape = {{ mesh = \"{mesh}\", material = \"white\" }}");
        let x = index as i32 * 4 - 8;
        format!(
            "objects.plain{index} = {{ {shape}, translation = [{x}, 0, 0], scale = 2 }}
            objects.mirrored{index} = {{ {shape}, translation = [{x}, 4, 0], scale = [-2, 2, 2] }}
            objects.hidden{index} = {{ visible = false, children.part = {{ {shape}, translation = [{x}, -4, 0], scale = 2 }} }}\n"
        )
    };
    let light = "sky.ambient = [0, 0, 0]\nsky.sun.direction = [0, 0, 1]\n";
    let (shot, _) = shoot(&stage(&(light.to_owned() + &meshes.iter().enumerate().map(row).collect::<String>())));
    for (x, mesh) in (60..).step_by(20).zip(meshes) {
        assert!(shot.at(x, 50)[0] > 100 && shot.at(x, 30)[0] > 100, "{mesh} must show its lit front");
        assert_eq!(shot.at(x, 70), SKY);
    }
}

#[test]
fn light_falls_on_the_side_that_faces_it() {
    let (shot, _) = shoot(&stage(
        r#"sky.ambient = [0, 0, 0]
        sky.sun = { color = [1, 0, 0], direction = [-1, 0, 0] }
        objects.lamp = { translation = [50, 0, 0], light = { color = [0, 0, 1], range = 1000 } }
        objects.spent = { translation = [0, 0, 9], light = { color = [0, 1, 0], range = 3 } }
        objects.ball = { shape = { mesh = "sphere", material = "white" }, scale = 10 }"#,
    ));
    assert!(
        matches!((shot.at(78, 50), shot.at(122, 50)), ([150..=255, 0, 0], [0, 0, 150..=255])),
        "{:?}",
        shot.at(78, 50)
    );
}

#[test]
fn a_hundred_thousand_take_no_more_draw_calls_than_a_hundred() {
    let draw_calls = |count: u32| {
        let folder = stage("objects.maker.behaviours.crowd = {}");
        folder.write("prefabs/rock.toml", "shape = { mesh = 'plane', material = 'green' }\nscale = 0.01");
        let spawn = "object.setTranslation(scene.spawn('rock'), i % 5, i % 3, 0)";
        folder.write(
            "behaviours/crowd.lua",
            format!("return {{ onInit = function() for i = 1, {count} do {spawn} end end }}"),
        );
        shoot(&folder).1
    };
    assert_eq!(draw_calls(100_000), draw_calls(100));
}

/// Enough shapes and particles for other cores to be woken. Many overlap, so that their order shows.
const CONFETTI: &str = "return { onInit = function()
  for index = 1, 50000 do
    local at = vector.create(math.randomRange(-25, 8), math.randomRange(-12, 12), index % 3)
    local piece = scene.spawn { translation = at, scale = 0.2, shape = { mesh = 'quad', material = if index % 2 == 0 then 'orange' else 'green' } }
    if index % 5 == 0 then object.setTint(piece, index % 7 / 7, 1, 1) end
  end
  for index = 1, 40 do
    local puff = { burst = 200, speed = 0, radius = 2, size = 0.3, color = { index / 40, 0, 1 }, blend = if index % 2 == 0 then 'mix' else 'add' }
    scene.spawn { translation = { 15, index / 3 - 7, 0 }, particles = { puff = puff } }
  end
end }";

#[test]
fn a_picture_is_the_same_on_any_number_of_cores() {
    let folder = stage("objects.maker.behaviours.confetti = {}");
    folder.write("behaviours/confetti.lua", CONFETTI);
    let shot_with = |cores: &str| {
        let mut command = folder.command("run game --headless --ticks 3 --size 200x100 --screenshot game/shot.png");
        command.env("RAYON_NUM_THREADS", cores);
        Ran::from(command).succeeds();
        Shot::read(&folder)
    };
    let alone = shot_with("1");
    assert!(alone.at(50, 50) != SKY && alone.at(175, 50) != SKY && alone.at(199, 0) == SKY);
    assert!(["2", "3"].into_iter().all(|cores| shot_with(cores).rgba == alone.rgba));
}

#[test]
fn drawing_never_changes_the_hash() {
    let folder = Folder::with(&[]);
    let hash = |flags: &str| {
        folder
            .orrery(&format!("run bastion --scene main --headless --ticks 200 --stats game/stats.json {flags}"))
            .succeeds();
        serde_json::from_str::<serde_json::Value>(&folder.read("stats.json")).unwrap()["hash"].clone()
    };
    assert_eq!(hash("--screenshot game/shot.png --size 160x90 --audio game/a.wav"), hash(""));
}

#[test]
fn errors_show_over_the_top_of_the_game() {
    let folder = stage("objects.wrong.behaviours.main = {}");
    folder.write("behaviours/main.lua", "return { onInit = function() error('oops') end }");
    folder.orrery("run game --headless --ticks 1 --size 640x360 --screenshot game/shot.png").ends_with(1, &["oops"]);
    let shot = Shot::read(&folder);
    let bright = (0..640).flat_map(|x| (0..100).map(move |y| (x, y))).filter(|&(x, y)| shot.at(x, y)[0] > 200).count();
    assert!(bright > 200, "the text has {bright} pixels");
    assert_eq!(shot.at(320, 180), SKY);
}

#[test]
fn a_failed_comparison_s_pictures_are_not_bundled_and_go_when_it_passes() {
    let folder = stage("");
    folder.write("tests/a_test.lua", "it('looks', function() expect(sim.screenshot(8, 8)).toMatchScreenshot('a') end)");
    let actual = folder.path("tests/screenshots/a.actual.png");
    folder.orrery("test game").ends_with(1, &[]);
    folder.orrery("bundle game -o a.zip").succeeds();
    let bundled = zip::ZipArchive::new(std::fs::File::open(folder.path("../a.zip")).unwrap()).unwrap();
    assert!(actual.exists() && bundled.index_for_name("tests/screenshots/a.actual.png").is_none());
    folder.orrery("test game --update").succeeds();
    assert!(!actual.exists());
}
