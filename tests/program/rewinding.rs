//! The timeline: every tick is as it was when it is reached again, and playing on from the past makes a new future.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use orrery_api::host::{Clock, Console, Host};
use orrery_api::{Execution, Game, Opening, Options};
use orrery_content::{Content, Diagnostic, Save};
use orrery_sim::{Device, Input, Random};

use crate::support::{Folder, open, vault};

/// A clock on which each reading is a millisecond after the last, so that snapshots come at the same ticks in every run.
#[derive(Default)]
struct Surroundings {
    readings: Cell<u32>,
    lines: RefCell<Vec<String>>,
}

impl Clock for Surroundings {
    fn wall_time(&self) -> Duration {
        self.readings.update(|readings| readings + 1);
        Duration::from_millis(self.readings.get().into())
    }

    fn processor_time(&self) -> Duration {
        Duration::ZERO
    }
}

impl Console for Surroundings {
    fn print(&self, line: &[u8]) {
        self.lines.borrow_mut().push(String::from_utf8_lossy(line).into_owned());
    }

    fn log(&self, _: &Diagnostic) {}
}

fn start(content: &Content) -> (Rc<Game>, Rc<Surroundings>) {
    let around = Rc::new(Surroundings::default());
    let host = Host { console: around.clone(), clock: around.clone(), ..Host::native() };
    let options = Options { keeps_history: true, execution: Execution::Native, ..Options::new(host) };
    (Game::start(content, options, &Opening::default()).unwrap(), around)
}

fn go_to(game: &Game, tick: u64) {
    assert!(game.seek(tick, Duration::MAX).unwrap());
    assert_eq!(game.ticks_run(), tick);
}

fn pushing(strength: f32) -> Input {
    Input { actions: [(Device::Keyboard, [("game:push".into(), strength)].into())].into(), ..Input::default() }
}

fn mover(speed: u32) -> String {
    format!(
        "return {{ onEnterFrame = function(self)
          object.translate(self.object, {speed} * input.getAxis('push'), 0, 0)
          storage.set('ticks', storage.get('ticks', 0) + 1)
          self.ticks = storage.get('ticks')
          print(self.ticks)
        end }}"
    )
}

fn mover_game() -> Folder {
    let folder = Folder::with_script(&mover(1));
    folder.write("pack.toml", "name = 'game'\ninput.push = ['a']");
    folder
}

fn edit(game: &Game, text: &str) {
    game.save(Save::new("game".into(), "behaviours/main.lua".into(), text.as_bytes()));
}

fn x_of(game: &Game) -> f32 {
    let world = game.world();
    world.objects.transform(world.objects.named("thing").next().unwrap()).translation.x
}

#[test]
fn any_tick_is_as_it_was_in_whatever_order_they_are_visited() {
    let (game, _) = start(&open(&vault()));
    let mut hashes = vec![game.hash()];
    for tick in 1..=700 {
        match tick {
            200 => drop(game.evaluate("last = scene.spawn('crate')").unwrap()),
            260 => drop(game.evaluate("object.translate(last, 0, 9, 0) application.save('a')")),
            450 => drop(game.evaluate("application.load('a')").unwrap()),
            _ => {}
        }
        if tick == 330 {
            let text =
                game.content().source_by_label("vault/lib/ledger.lua").unwrap().unwrap().text.replace("31", "37");
            game.save(Save::new("vault".into(), "lib/ledger.lua".into(), text.as_bytes()));
        }
        game.tick(Input::default());
        hashes.push(game.hash());
    }
    let mut random = Random::new(1, "seeking");
    for tick in [0, 700, 199, 200, 330, 449, 450].into_iter().chain((0..60).map(|_| random.integer(0, 700) as u64)) {
        go_to(&game, tick);
        assert_eq!(game.hash(), hashes[tick as usize], "tick {tick}");
    }
}

#[test]
fn going_back_prints_nothing_and_takes_back_what_was_stored() {
    let folder = mover_game();
    let (game, around) = start(&open(&folder.path("")));
    (0..100).for_each(|_| game.tick(pushing(1.0)));
    game.take_changed_values();
    go_to(&game, 70);
    game.tick(pushing(-1.0));
    assert_eq!(around.lines.borrow()[99..], ["100", "71"]);
    assert_eq!(game.take_changed_values()[0].1["ticks"], Some(71.into()));
    assert_eq!((x_of(&game), game.reachable_ticks(), game.has_recorded_input()), (69.0, Some(0..=71), false));
}

#[test]
fn an_edit_in_the_past_shows_where_it_leads_and_holds_from_there_on() {
    let folder = mover_game();
    let (game, _) = start(&open(&folder.path("")));
    (1..=100).for_each(|tick| game.tick(pushing(if tick > 60 { 1.0 } else { 0.0 })));
    go_to(&game, 50);
    let (thing, hash) = (game.world().objects.named("thing").next(), game.hash());
    let end_of_path =
        || game.forecast(thing, 300).map(|it| (it.path.len(), it.path[it.path.len() - 1].x, it.errors.len())).unwrap();
    assert_eq!(end_of_path(), (51, 40.0, 0));
    edit(&game, &mover(3));
    assert_eq!(end_of_path(), (51, 120.0, 0));
    edit(&game, "return {{{");
    assert_eq!(end_of_path().2, 1);
    edit(&game, &mover(2));
    assert_eq!((end_of_path(), game.hash(), game.errors().len()), ((51, 80.0, 0), hash, 0));

    // What was played stays as it was until the game plays on.
    go_to(&game, 90);
    assert_eq!(x_of(&game), 30.0);
    go_to(&game, 70);
    while game.tick_as_recorded() {}
    assert_eq!((game.ticks_run(), x_of(&game)), (100, 70.0));
}

#[test]
fn what_has_been_played_since_going_back_is_written_as_a_replay_that_holds() {
    let folder = mover_game();
    let (game, _) = start(&open(&folder.path("")));
    (0..100).for_each(|_| game.tick(pushing(1.0)));
    edit(&game, &mover(2));
    go_to(&game, 80);
    game.evaluate("object.translate(scene.find('thing'), 1000, 0, 0)").unwrap();
    (0..50).for_each(|_| game.tick(pushing(-1.0)));
    assert_eq!(x_of(&game), 980.0);

    folder.write("behaviours/main.lua", mover(2));
    folder.write("../a.replay", game.export_replay().unwrap().advance(Duration::MAX).unwrap());
    assert_eq!(folder.stats("--replay a.replay")["hash"], game.hash());
}

#[test]
fn an_error_has_its_tick_and_is_gone_at_the_tick_before() {
    let folder = Folder::with_script("return { onEnterFrame = function() assert(application.getTick() < 42) end }");
    let (game, _) = start(&open(&folder.path("")));
    (0..60).for_each(|_| game.tick(Input::default()));
    assert_eq!(game.errors()[0].0.tick, Some(42));
    go_to(&game, 41);
    assert!(game.errors().is_empty());
}
