//! `orrery test`: what it runs, what it reports, and how it ends.

use crate::support::{Folder, Ran, Running};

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
    folder.write(
        "tests/z_test.lua",
        "it('<a & \"b\">\\0\\27]]>\\u{ffff}', function() print(1, 2) error('\\1\\255]]>') end)",
    );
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
    assert!(xml.contains("<system-out>1  2</system-out>"), "{xml}");
}

#[test]
fn a_failure_shows_a_diff_its_output_and_a_command_that_repeats_it() {
    let folder = suite();
    let test = "it(\"doesn't match\", function() print('a clue') expect({ a = { 1, 2 }, b = 1 }).toEqual({ a = { 1, 3 }, c = 1 }) end)";
    folder.write("tests/z_test.lua", test);
    let out = folder.orrery("test game").ends_with(1, &[]).out;
    assert!(out.contains("  .a[2]: 2, expected 3\n  .b: 1, expected nil\n  .c: nil, expected 1\n"), "{out}");
    let command = out.split_once("output:\n  a clue\nrepeat it: orrery").unwrap().1.lines().next().unwrap();
    let mut shell = std::process::Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    let line = format!("\"{}\"{command}", env!("CARGO_BIN_EXE_orrery"));
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(&mut shell, format!("/s /c \"{line}\""));
    #[cfg(unix)]
    shell.args(["-c", &line]);
    shell.current_dir(folder.path(".."));
    assert!(Ran::from(shell).out.ends_with("0 passed, 1 failed\n"));
}

#[test]
fn skip_and_only_choose_tests_across_files() {
    let folder = Folder::with(&[(
        "tests/a_test.lua",
        "it.skip('a', error) describe.skip('g', function() it.only('b', error) end) it('c', print)",
    )]);
    let out = folder.orrery("test game --junit game/r.xml").succeeds().out;
    assert!(
        out.contains("  skip a\n  skip g b\n\n  ok   c\n") && out.ends_with("1 passed, 0 failed, 2 skipped\n"),
        "{out}"
    );
    assert_eq!(folder.read("r.xml").matches("<skipped").count(), 2);
    folder.write(
        "tests/b_test.lua",
        "it('d', error) describe.only('h', function() it('e', print) end) it.only('f', print)",
    );
    assert!(
        folder.orrery("test game").ends_with(0, &["marked `only`"]).out.ends_with("2 passed, 0 failed, 4 skipped\n")
    );
}

#[test]
fn a_test_has_a_time_limit_which_it_may_set() {
    let tests =
        "it('endless', function() while true do sim.load('main') end end) it('own', function() sim.step(5) end, 600)";
    let folder = Folder::with(&[("scenes/main.toml", "objects.a = {}"), ("tests/a_test.lua", tests)]);
    let out = folder.orrery("test game --timeout 0.000000001").ends_with(1, &[]).out;
    assert!(out.contains("  FAIL endless\n  ok   own") && out.contains("ran for over 1e-9 s"), "{out}");
}

#[test]
fn jobs_change_nothing_and_shards_split_the_tests() {
    let folder = suite();
    folder.write("tests/many_test.lua", "for i = 1, 40 do it('n' .. i, function() sim.step(i % 3 * 500) print(i, math.random()) assert(i ~= 7) end) end");
    let whole = folder.orrery("test game --jobs 1").out;
    assert_eq!(folder.orrery("test game --jobs 5").out, whole);
    let verdicts = |out: &str| {
        out.lines()
            .filter(|line| line.starts_with("  ok") || line.starts_with("  FAIL"))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let mut parts: Vec<_> =
        (1..=3).flat_map(|shard| verdicts(&folder.orrery(&format!("test game --shard {shard}/3")).out)).collect();
    let mut all = verdicts(&whole);
    parts.sort();
    all.sort();
    assert_eq!((parts.len(), parts), (43, all));
    folder.orrery("test game --shard 99/99").succeeds();
    folder.orrery("test game --shard 0/3").ends_with(2, &["counting from 1"]);
}

#[test]
fn watch_runs_again_after_each_save_and_outlives_a_broken_manifest() {
    let folder = suite();
    let mut watching = Running::start(folder.command("test game --watch"));
    watching.wait_for("2 passed, 1 failed");
    folder.write("pack.toml", "name =");
    watching.wait_for("pack.toml:1");
    folder.write("tests/a_test.lua", "it('mended', function() end)");
    folder.write("pack.toml", "name = \"game\"");
    watching.wait_for("2 passed, 0 failed");
}

#[test]
fn coverage_counts_lines_and_files_that_never_ran() {
    let folder = Folder::with(&[
        ("lib/used.lua", "return function(x)\n  if x then\n    return 1\n  end\n\n  return 2\nend"),
        ("lib/unused.lua", "local a = {}\nreturn a"),
        ("tests/a_test.lua", "for _ = 1, 2 do it('a', function() require('used')(true) end) end"),
    ]);
    let out = folder.orrery("test game --coverage game/c.lcov --jobs 2").succeeds().out;
    let wanted = "SF:game/lib/unused.lua\nDA:1,0\nDA:2,0\nLF:2\nLH:0\nend_of_record\n\
                  SF:game/lib/used.lua\nDA:1,2\nDA:2,2\nDA:3,2\nDA:6,0\nLF:4\nLH:3\nend_of_record\n";
    assert_eq!(folder.read("c.lcov"), wanted);
    assert!(out.ends_with(" 50.0%        3/6  in all\n"), "{out}");
}

#[test]
fn a_screenshot_is_compared_with_its_reference() {
    let test = |tolerance| {
        format!(
            "it('looks', function() sim.load('main') expect(sim.screenshot(64, 36)).toMatchScreenshot('sky', {tolerance}) end)"
        )
    };
    let folder = Folder::with(&[("scenes/main.toml", "sky.color = \"#102030\""), ("tests/a_test.lua", &test("nil"))]);
    assert!(
        folder.orrery("test game").ends_with(1, &[]).out.contains("there is no file game/tests/screenshots/sky.png")
    );
    folder.orrery("test game --update").ends_with(0, &["updated"]);
    folder.write("scenes/main.toml", "sky.color = \"#102035\"");
    folder.orrery("test game").succeeds();
    folder.write("scenes/main.toml", "sky.color = \"#102030\"\nobjects.box = { shape.mesh = \"cube\", scale = 2 }");
    assert!(folder.orrery("test game").ends_with(1, &[]).out.contains("% of the pixels differ"));
    let diff = orrery_content::pictures::decode(&std::fs::read(folder.path("tests/screenshots/sky.diff.png")).unwrap())
        .unwrap();
    assert_eq!([&diff.rgba[..3], &diff.rgba[4 * (18 * 64 + 32)..][..3]], [[4, 8, 12], [255, 0, 0]]);
    folder.write("tests/a_test.lua", test("{ pixels = 0.1 }"));
    folder.orrery("test game").succeeds();
    folder.write("tests/a_test.lua", test("nil").replace("'sky'", "'../../../out'"));
    assert!(folder.orrery("test game --update").ends_with(1, &[]).out.contains("cannot write"));
}

#[test]
fn only_fails_the_run_where_ci_is_set() {
    let folder = Folder::with(&[("tests/a_test.lua", "it('a', print)\nit.only('b', print)")]);
    for (value, status) in [("true", 1), ("1", 1), ("false", 0), ("", 0)] {
        let mut command = folder.command("test game");
        command.env("CI", value);
        let ran = Ran::from(command).ends_with(status, &[]);
        assert_eq!(format!("{}{}", ran.out, ran.err).contains("a_test.lua: b` is marked"), status == 1, "{ran:?}");
    }
}

#[test]
fn an_expect_with_no_matcher_fails_at_its_line() {
    for unfinished in ["expect(1 == 2)", "local _ = expect(1).toBe", "local _ = expect(1).never"] {
        let folder =
            Folder::with(&[("tests/a_test.lua", &format!("it('a', function()\n{unfinished}\nexpect(1).toBe(1) end)"))]);
        let out = folder.orrery("test game").ends_with(1, &[]).out;
        assert!(out.contains("matcher") && out.contains("a_test.lua:2"), "{out}");
    }
}
