use orrery_editor::text::Document;
use orrery_editor::values::{self, item, list, path, table, text};

use crate::support::{SCENE, difference, number};

fn parse(text: &str) -> Document {
    Document::parse(&"game".into(), "scenes/main.toml", text).unwrap()
}

fn changes(text: &str, change: impl FnOnce(&mut Document)) -> Vec<String> {
    let mut document = parse(text);
    change(&mut document);
    parse(&document.text());
    difference(text, &document.text())
}

#[test]
fn an_untouched_file_stays_byte_for_byte() {
    let crlf = format!("\u{feff}{}", SCENE.replace('\n', "\r\n"));
    for text in [SCENE, &crlf, SCENE.trim_end(), "", "\n\n  # alone", "a = \"\"\"\n[x]\n\"\"\"\r\nb = 1\n"] {
        assert_eq!(parse(text).text(), text);
    }
}

#[test]
fn one_changed_value_changes_one_line_and_nothing_else_on_it() {
    let set = |keys, value| changes(SCENE, |document| document.set(&path(keys), &value));
    assert_eq!(set("gravity", list([1.0, -9.8, 0.0].map(number)))[1], "+gravity = [1, -9.80, 0]   # as on Earth");
    assert_eq!(
        set("objects.planet.translation", list([7.0, 2.0, 3.0].map(number))),
        ["-  1.50, # east", "+  7, # east"]
    );
    assert_eq!(set("objects.moon.orbit.speed", number(6.5))[1], "+orbit = { center = \"planet\", speed = 6.5 }");
    assert_eq!(
        set("objects.eye.camera.fov", number(40.0))[1],
        "+eye = { translation = [0, 0, 1_0], camera = { fov = 40 } } # the view"
    );
    assert_eq!(set("objects.sun.light.range", number(500.0)), [""; 0]);
    assert_eq!(set("objects.sun.light.intensity", number(2.0)), ["+sun.light.intensity = 2"]);
    assert_eq!(set("objects.planet.behaviours.std:x.y", text("a\"b")), ["+behaviours.\"std:x\".y = 'a\"b'"]);
}

#[test]
fn line_ends_are_the_file_s_own_and_a_missing_last_one_is_made_good() {
    let mut document = parse("\u{feff}a = [\r\n  1,\r\n  2,\r\n]\r\nb = 2");
    document.set(&path("a"), &list([1.0, 5.0, 6.0].map(number)));
    document.set(&path("objects.x"), &table([("c", number(3.0))]));
    assert_eq!(document.text(), "\u{feff}a = [\r\n  1,\r\n  5,\r\n  6,\r\n]\r\nb = 2\r\n\r\n[objects.x]\r\nc = 3\r\n");
}

#[test]
fn a_list_of_sections_is_read_and_changed_in_place() {
    let waves = "[[a.waves]]\ncount = 1 # few\n\n[[a.waves]]\ncount = 2\n[a.waves.boss]\nhealth = 9\n";
    let changed = changes(waves, |document| {
        let old = document.get(&path("a.waves")).unwrap();
        assert_eq!(orrery_editor::text::spelled(&old.value), "[{ count = 1 }, { count = 2, boss = { health = 9 } }]");
        let new = values::changed(&old, &[item(1), "boss".into(), "health".into()], Some(number(10.0)));
        document.set(&path("a.waves"), &new.value);
    });
    assert_eq!(changed, ["-health = 9", "+health = 10"]);
}

#[test]
fn a_section_goes_with_its_comment_and_a_table_outlives_its_last_key() {
    let gone = changes(SCENE, |document| document.remove(&path("objects.planet")));
    assert!(gone.contains(&"-# It is big.".to_owned()) && gone.iter().all(|line| line.starts_with('-')), "{gone:?}");
    assert_eq!(changes(SCENE, |document| document.remove(&path("objects.far star.scale")))[1], "+'far star' = {}");
}

#[test]
fn a_comment_that_stands_apart_outlives_the_section_below_it() {
    let mut document = parse("a = 1\n\n# The start.\n\n[objects.b]\nc = 1\n\n[objects.d]\n");
    document.remove(&path("objects.b"));
    assert_eq!(document.text(), "a = 1\n\n# The start.\n\n[objects.d]\n");
}

#[test]
fn a_copy_keeps_comments_and_spelling() {
    let copy = parse(SCENE).copy(&path("objects.planet"));
    let tail = "  3,\n]\n\n[children.lamp] # out of order\nrotation = [0, 45, 0]\n";
    assert_eq!(copy, format!("# It is big.\nprefab = 'asteroid'\ntranslation = [\n  1.50, # east\n  2,\n{tail}"));
    assert_eq!(parse(SCENE).copy(&path("objects.eye")), "# the view\ntranslation = [0, 0, 1_0]\ncamera = {}\n");
}
