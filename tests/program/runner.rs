//! `orrery test`: what it runs, what it reports, and how it ends.

use crate::support::Folder;

fn suite() -> Folder {
    let first = "describe('ship', function()\n  it('turns', function() end)\n  it('stops', function()\n    expect(1).toBe(2)\n  end)\nend)";
    Folder::with(&[
        ("tests/a_test.lua", first),
        ("tests/deep/b_test.luau", "it('last', function() end)"),
        ("tests/helper.lua", "error('not a test')"),
    ])
}

#[test]
fn the_report_keeps_file_order_and_gives_the_failing_line() {
    let out = suite().orrery("test game").ends_with(1, &[]).out;
    assert!(
        out.starts_with(
            "game/tests/a_test.lua\n  ok   ship turns\n  FAIL ship stops\ngame/tests/deep/b_test.luau\n  ok   last\n"
        ),
        "{out}"
    );
    assert!(
        out.contains("error: expected 1 to be 2\n  --> game/tests/a_test.lua:4")
            && out.ends_with("\n2 passed, 1 failed\n"),
        "{out}"
    );
}

#[test]
fn a_filter_matches_names_and_paths() {
    let folder = suite();
    assert!(folder.orrery("test game --filter turn").succeeds().out.ends_with("1 passed, 0 failed\n"));
    assert!(folder.orrery("test game game --filter deep/").succeeds().out.ends_with("2 passed, 0 failed\n"));
    folder.orrery("test game --filter nothing").ends_with(1, &["no test matches `nothing`"]);
}

#[test]
fn no_tests_is_a_failure_and_no_pack_is_worse() {
    Folder::with(&[]).orrery("test game").ends_with(1, &["no test was found"]);
    Folder::with(&[("pack.toml", "name =")]).orrery("test game").ends_with(2, &["game/pack.toml:1"]);
}

#[test]
fn every_kind_of_error_fails_its_own_test_alone() {
    let folder = Folder::with_script("return { onEnterFrame = function() error('in a handler') end }");
    folder.write("tests/broken_test.lua", "it('never runs', function() end");
    folder.write(
        "tests/kinds_test.lua",
        "afterEach(function() print('cleaned') end)
        it('assert', function() assert(false, 'by assert') end)
        it('script', function() sim.load('main') sim.step() end)
        it('save', function() sim.save('behaviours/main.lua', 'return {') sim.step() end)
        it('loop', function() while true do end end)
        it('wait', function() while true do sim.step(1000) end end)
        it('fine', function() end)",
    );
    let out = folder.orrery("test game").ends_with(1, &[]).out;
    for phrase in [
        "broken_test.lua:1",
        "by assert",
        "in a handler",
        "behaviours/main.lua:1",
        "ran for over 2 s",
        "1,000,000 ticks",
        "1 passed, 6 failed",
    ] {
        assert!(out.contains(phrase), "{phrase}: {out}");
    }
    assert_eq!(out.matches("cleaned").count(), 6);
}

#[test]
fn junit_is_valid_whatever_the_names_hold() {
    let folder = suite();
    folder.write("tests/z_test.lua", "it('<a & \"b\">\\0\\27]]>\\u{ffff}', function() error('\\1\\255]]>') end)");
    let out = folder.orrery("test game --junit game/out/report.xml").ends_with(1, &[]).out;
    assert!(!out.contains(['\0', '\x1b', '\x01']));
    let xml = std::fs::read_to_string(folder.path("out/report.xml")).unwrap();
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let cases: Vec<_> = cases
        .map(|case| (case.attribute("name").unwrap(), case.children().any(|it| it.has_tag_name("failure"))))
        .collect();
    assert_eq!(
        cases,
        [("ship turns", false), ("ship stops", true), ("last", false), ("<a & \"b\">\\u{0}\\u{1b}]]>\u{fffd}", true)]
    );
    assert_eq!(document.root_element().attribute("failures"), Some("2"));
}
