//! Choosing where to play on from. It is worth going back to a moment that reached something new, and the less so the
//! more often that has been done.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec3;
use orrery_content::{Name, Result, Text};
use orrery_sim::{Input, Object, TICKS_PER_SECOND};

use super::player::RandomPlayer;
use super::subject::{Checkpoint, Fault, Step, Subject};
use super::{Exploration, Sighting};

const SECOND: u64 = TICKS_PER_SECOND as u64;
/// It looks for news after so many ticks, and after each change of the HUD's buttons.
const TICKS_BETWEEN_LOOKS: u64 = SECOND;
/// The most looks in a row that may find nothing, before it goes to another moment.
const MAX_PATIENCE: i64 = 12;
/// The side of the cubes that count as one place, in metres.
const PLACE_SIDE: f32 = 6.0;
/// Having played so much longer than ever before is news, since some faults take minutes to show.
const STRETCH_TICKS: u64 = 10 * SECOND;
/// How much each kind of news is worth.
const NEW_LINES: f64 = 12.0;
const NEW_MENU: f64 = 6.0;
const NEW_STRETCH: f64 = 6.0;
const NEW_SETTING: f64 = 6.0;
const NEW_PLACE: f64 = 1.0;
/// A behaviour rests after an error, so what follows one is worth this much less.
const AFTER_FAULT: f64 = 0.05;
/// The share of the ticks that go to playing on from the moment that is furthest into a scene.
const FURTHEST_SHARE: f64 = 0.4;
/// Play that keeps getting further may take this much more than its share, before another moment has a turn.
const SHARE_OVERDRAFT: f64 = 0.1;
/// A moment counts as so much less far each time that it is played on from, since it may be doomed.
const TICKS_LOST_BY_VISIT: u64 = 4 * SECOND;
/// While the HUD has buttons, only one in so many ticks counts as play. Most such ticks are spent waiting in a menu.
const MENU_TICKS_PER_TICK: u64 = 10;
/// The most that a run's snapshots may take.
const MAX_BYTES: usize = 256 << 20;
const MAX_STARTS: usize = 500;

/// How the game came to where it is.
#[derive(Clone, Default)]
struct Route {
    steps: Vec<Step>,
    /// The first object of the scene, which is another each time that a scene is loaded.
    scene_mark: Option<Object>,
    /// The ticks of play since then.
    played: u64,
    /// Whether a fault has kept the game from playing as it should.
    is_spoilt: bool,
}

/// A moment to play on from.
struct Start {
    checkpoint: Checkpoint,
    route: Route,
    worth: f64,
    visits: u32,
}

impl Start {
    fn weight(&self) -> f64 {
        self.worth / f64::from(1 + self.visits)
    }
}

struct Search<'a> {
    subject: &'a mut Subject,
    player: RandomPlayer,
    route: Route,
    starts: Vec<Start>,
    lines: usize,
    menus: BTreeSet<Vec<Text>>,
    /// These are kept for each scene, by its name.
    places: BTreeSet<(Option<Name>, [i32; 3])>,
    stretches: BTreeSet<(Option<Name>, u64)>,
    changed_settings: BTreeSet<(Option<Name>, &'static str)>,
    sightings: BTreeMap<String, Sighting>,
    on_progress: &'a dyn Fn(u64, Option<&str>),
}

pub(super) fn run(subject: &mut Subject, ticks: u64, on_progress: &dyn Fn(u64, Option<&str>)) -> Result<Exploration> {
    let (player, at_start) = (RandomPlayer::new(&subject.game, subject.seed), subject.take_faults());
    let (route, starts, lines, menus, places, stretches, changed_settings, sightings) = Default::default();
    let mut search = Search {
        subject,
        player,
        route,
        starts,
        lines,
        menus,
        places,
        stretches,
        changed_settings,
        sightings,
        on_progress,
    };
    search.note(at_start);
    search.keep(NEW_LINES)?;
    let (mut left, mut patience) = (ticks, MAX_PATIENCE);
    // Whether it is playing on from the furthest moment, and for how many ticks in all it has done so.
    let (mut is_pushing_on, mut pushed) = (false, 0);
    while left > 0 {
        let played = search.play(left.min(TICKS_BETWEEN_LOOKS));
        on_progress(played, None);
        // A game that quits at once must not make this loop endless.
        left = left.saturating_sub(played.max(1));
        pushed += if is_pushing_on { played } else { 0 };
        let (news, is_furthest) = search.news();
        if news > 0.0 && !search.subject.is_over() {
            search.keep(news)?;
        }
        // In an endless world there is always a new place, so that alone does not keep it going.
        // A fall is watched to its end.
        patience -= i64::from((news <= NEW_PLACE || search.route.is_spoilt) && !search.subject.is_falling());
        if is_pushing_on && is_furthest {
            patience = MAX_PATIENCE;
        }
        let has_had_share = |more: f64| pushed as f64 >= (FURTHEST_SHARE + more) * (ticks - left) as f64;
        if patience <= 0 || search.subject.is_over() || (is_pushing_on && is_furthest && has_had_share(SHARE_OVERDRAFT))
        {
            is_pushing_on = !has_had_share(0.0);
            search.go_elsewhere(is_pushing_on)?;
            patience = if is_pushing_on { MAX_PATIENCE } else { search.player.random.integer(2, MAX_PATIENCE) };
        }
    }
    Ok(Exploration { coverage: search.subject.coverage(), sightings: search.sightings.into_values().collect() })
}

impl Search<'_> {
    fn menu(&self) -> Vec<Text> {
        self.subject.game.world().hud.reachable().map(|button| button.id.clone()).collect()
    }

    /// Plays for up to so many ticks, or until the HUD has other buttons. Returns how many it played.
    fn play(&mut self, ticks: u64) -> u64 {
        let (menu, mut played) = (self.menu(), 0);
        while played < ticks && !self.subject.is_over() && self.menu() == menu {
            let held = self.route.steps.last().map_or_else(Input::default, |step| step.input.clone());
            for step in self.player.next_steps(&self.subject.game, &held) {
                self.route.steps.push(Step { ticks: 0, ..step.clone() });
                for input in step.inputs() {
                    if self.subject.is_over() {
                        break;
                    }
                    let faults = self.subject.tick(input);
                    self.route.steps.last_mut().into_iter().for_each(|step| step.ticks += 1);
                    self.count_tick();
                    played += 1;
                    self.note(faults);
                }
            }
            self.player.look_back(&self.subject.game);
        }
        played
    }

    fn count_tick(&mut self) {
        let (game, route) = (&self.subject.game, &mut self.route);
        let mark =
            game.play.state.scene_state.borrow().current.as_ref().and_then(|it| Some(it.built.first()?.1.object));
        if std::mem::replace(&mut route.scene_mark, mark) != mark {
            route.played = 0;
        }
        let has_buttons = game.world().hud.reachable().next().is_some();
        let counts = !has_buttons || game.ticks_run().is_multiple_of(MENU_TICKS_PER_TICK);
        route.played += u64::from(counts && !game.world().clock.paused);
    }

    fn note(&mut self, faults: Vec<Fault>) {
        for Fault { name: fault, report, spoils_play } in faults {
            self.route.is_spoilt |= spoils_play;
            let known = self.sightings.get(&fault);
            if known.is_none() {
                (self.on_progress)(0, Some(&fault));
            }
            if known.is_none_or(|known| known.ticks() > self.subject.game.ticks_run()) {
                let sighting =
                    Sighting { fault: fault.clone(), report, seed: self.subject.seed, steps: self.route.steps.clone() };
                self.sightings.insert(fault, sighting);
            }
        }
    }

    /// Returns the worth of all that is new since the last call, and whether it has never been so far into the scene.
    fn news(&mut self) -> (f64, bool) {
        let scene = self.subject.game.play.state.scene_state.borrow().scene_name();
        let place = self.subject.player_place().map_or(IVec3::ZERO, |place| (place / PLACE_SIDE).floor().as_ivec3());
        let (lines, menu) = (self.subject.lines_reached(), self.menu());
        let is_furthest =
            !self.route.is_spoilt && self.stretches.insert((scene.clone(), self.route.played / STRETCH_TICKS));
        let settings_known = self.changed_settings.len();
        self.changed_settings.extend(self.subject.changed_settings().map(|name| (scene.clone(), name)));
        let kinds = [
            (NEW_SETTING, self.changed_settings.len() > settings_known),
            (NEW_LINES, std::mem::replace(&mut self.lines, lines) < lines),
            (NEW_STRETCH, is_furthest),
            (NEW_MENU, self.menus.insert(menu)),
            (NEW_PLACE, self.places.insert((scene, place.to_array()))),
        ];
        (kinds.into_iter().filter_map(|(worth, is_new)| is_new.then_some(worth)).sum(), is_furthest)
    }

    /// Returns the index of the start that is furthest into play. One that has often led nowhere counts for less.
    fn furthest(&self) -> usize {
        let reach = |start: &Start| {
            if start.route.is_spoilt {
                0
            } else {
                start.route.played.saturating_sub(u64::from(start.visits) * TICKS_LOST_BY_VISIT)
            }
        };
        (0..self.starts.len()).max_by_key(|&index| reach(&self.starts[index])).unwrap_or(0)
    }

    fn keep(&mut self, news: f64) -> Result<()> {
        let worth = if self.route.is_spoilt { news * AFTER_FAULT } else { news };
        self.starts.push(Start { checkpoint: self.subject.checkpoint()?, route: self.route.clone(), worth, visits: 0 });
        let bytes = |starts: &[Start]| {
            starts.iter().map(|it| it.checkpoint.bytes() + it.route.steps.len() * 512).sum::<usize>()
        };
        while self.starts.len() > MAX_STARTS || (self.starts.len() > 2 && bytes(&self.starts) > MAX_BYTES) {
            let furthest = self.furthest();
            let others = (1..self.starts.len()).filter(|&index| index != furthest);
            let least = others.min_by(|&a, &b| self.starts[a].weight().total_cmp(&self.starts[b].weight()));
            self.starts.remove(least.unwrap_or(1));
        }
        Ok(())
    }

    fn go_elsewhere(&mut self, to_furthest: bool) -> Result<()> {
        let mut mark = self.player.random.fraction() * self.starts.iter().map(Start::weight).sum::<f64>();
        let drawn = self.starts.iter().position(|start| {
            mark -= start.weight();
            mark < 0.0
        });
        let index = if to_furthest { self.furthest() } else { drawn.unwrap_or(0) };
        let start = &mut self.starts[index];
        start.visits += 1;
        self.route = start.route.clone();
        self.subject.go_back_to(&start.checkpoint)
    }
}
