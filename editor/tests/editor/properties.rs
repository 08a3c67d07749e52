//! Any operations, in any order.

use glam::{Quat, Vec3};
use orrery_content::{Node, Result, Source};
use orrery_editor::text::Document;
use orrery_editor::values::{self, KeyPath, joined, path};
use orrery_editor::{Address, Editor, Subject, TransformEdit};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Pack, SCENE, name, number};

const KEYS: [&str; 9] = [
    "scale",
    "light",
    "light.range",
    "orbit",
    "orbit.speed",
    "collider",
    "behaviours.game:spinner.speed",
    "behaviours.std:tracker",
    "behaviours.game:spinner",
];

fn config(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn scenes() -> [String; 4] {
    let inline = "objects = { planet = { prefab = 'asteroid', children.lamp = {} }, moon.orbit.center = 'planet' }";
    [SCENE.to_owned(), format!("\u{feff}{}", SCENE.trim_end().replace('\n', "\r\n")), inline.to_owned(), String::new()]
}

fn addresses(editor: &Editor) -> Vec<Address> {
    let mut all: Vec<_> = editor.objects().iter().map(|name| vec![name.clone()]).collect();
    for index in 0.. {
        let Some(address) = all.get(index).cloned() else { break };
        all.extend(
            editor.entry(&address).unwrap().blueprint.children.iter().map(|child| joined(&address, &child.name)),
        );
    }
    all
}

/// What the editor holds of each object, but for the order of its keys.
fn state(editor: &Editor) -> Vec<(Address, Node, bool)> {
    let describe = |address: Address| {
        let entry = editor.entry(&address).unwrap();
        (address.clone(), entry.blueprint.keys.clone(), editor.is_part(&address))
    };
    let mut state: Vec<_> = addresses(editor).into_iter().map(describe).collect();
    state.sort_by(|a, b| a.0.cmp(&b.0));
    state
}

fn operate(editor: &mut Editor, [kind, first, second, third]: [usize; 4]) -> Result<()> {
    let all = addresses(editor);
    let pick = |index: usize| all.get(index % all.len().max(1)).cloned();
    editor.selection = pick(first)
        .into_iter()
        .chain(pick(second).filter(|it| third % 3 == 0 && Some(it) != pick(first).as_ref()))
        .collect();
    let subjects: Vec<_> = editor.selection.iter().cloned().map(Subject::Object).collect();
    let (keys, amount, prefab) =
        (path(KEYS[second % KEYS.len()]), third as f32 / 8.0, name(["asteroid", "gate", "hunter"][second % 3]));
    match kind % 18 {
        0 | 1 => editor.place_prefab(&prefab, Vec3::splat(amount), (third % 2 == 0).then_some(Vec3::Y)),
        2 => editor.duplicate(),
        3 => editor.delete(),
        4 => editor.rename(&pick(first).unwrap_or_default(), &format!("a \"b\" {second}")),
        5 => editor.set_parent(&pick(third).unwrap_or_default()),
        6 => editor.set_parent(&[]),
        7 => editor.apply(TransformEdit::Move(Vec3::Y * amount)),
        8 => editor.apply(TransformEdit::Turn(Quat::from_rotation_x(amount), Vec3::ONE)),
        9 => editor.set(&subjects, &keys, &number(amount.into())),
        10 => editor.reset(&subjects, &keys),
        11 => editor.remove(&subjects, &keys),
        12 => editor.add(&subjects, &keys),
        13 => editor.retype(&prefab),
        14 => editor.save_as_prefab(&format!("made{second}")),
        15 => editor.set(&[Subject::Material(name("std:lava"))], &path("layers.crust.tiling"), &number(amount.into())),
        16 => editor.set(&[Subject::Scene], &path("sky.sun.intensity"), &number(amount.into())),
        _ => editor.undo(),
    }
}

fn tree(text: &str) -> Node {
    let source = Source::new(&"game".into(), "file.toml", text.trim_start_matches('\u{feff}').to_owned());
    Node::parse(&source).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn operations_undone_give_back_the_same_bytes(scene in 0..4usize, steps in prop::collection::vec([0..90usize, 0..90, 0..90, 0..90], 1..16)) {
        let scene = &scenes()[scene];
        let pack = Pack::with(scene);
        let mut editor = pack.open();
        let start = state(&editor);
        for step in steps {
            let before = editor.text();
            prop_assert!(operate(&mut editor, step).is_ok() || editor.text() == before);
            tree(&editor.text());
        }
        let (end, text, mut undone) = (state(&editor), editor.text(), 0);
        while editor.next_steps()[0].is_some() {
            editor.undo().unwrap();
            undone += 1;
        }
        prop_assert_eq!((&editor.text(), editor.unsaved().count()), (scene, 0));
        prop_assert!(state(&editor) == start);

        (0..undone).for_each(|_| editor.redo().unwrap());
        prop_assert_eq!(&editor.text(), &text);
        editor.save().unwrap();
        prop_assert!(state(&editor) == end && state(&pack.open()) == end, "{text}");
    }

    #[test]
    fn a_document_means_what_was_set_in_it(scene in 0..4usize, steps in prop::collection::vec((prop::collection::vec(0..6usize, 1..5), 0..5usize), 1..12)) {
        let text = &scenes()[scene];
        let (mut document, mut model) = (Document::parse(&"game".into(), "file.toml", text).unwrap(), tree(text));
        for (keys, kind) in steps {
            let names = [["objects"; 6], ["planet", "sun", "eye", "moon", "x", "y"], ["children", "light", "orbit", "a", "b c", "camera"], ["lamp", "range", "a", "b", "c", "d"]];
            let keys: KeyPath = keys.iter().zip(names).map(|(&index, names)| names[index].into()).collect();
            let value = [number(1.5), values::empty_table(), values::table([("a", values::table([("b", number(2.0))]))])].into_iter().nth(kind);
            let is_in_tables = (1..keys.len()).all(|length| values::at(&model, &keys[..length]).is_none_or(|it| matches!(it.value, orrery_content::Value::Table(_))));
            if is_in_tables && keys.len() > 1 {
                if let Some(value) = &value { document.set(&keys, value); }
                value.is_none().then(|| document.remove(&keys));
                model = values::changed(&model, &keys, value);
                let objects = |file: &Node| file.get("objects").map(|it| it.value.clone()).unwrap_or_else(values::empty_table);
                prop_assert!(objects(&tree(&document.text())) == objects(&model), "{keys:?}\n{}", document.text());
                prop_assert!(document.get(&keys).as_ref() == values::at(&model, &keys));
            }
        }
    }
}
