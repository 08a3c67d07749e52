//! Making up input, somewhat as a person would give it: actions are held for a while, and buttons are clicked.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use orrery_content::{Text, axis_named};
use orrery_sim::hud::{from_units, view_size};
use orrery_sim::{Device, Input, Random};

use super::subject::Step;
use crate::game::Game;
use crate::game::tick::CLICK;

/// What is typed into text fields.
const TEXTS: [&str; 6] = ["a", "Zoë 12", "-1", " ", "\u{8}", "\n"];
/// The most pixels that the mouse moves in a tick.
const MAX_MOTION: f64 = 12.0;
/// A click that makes more objects than this has made a scene.
const SCENE_OBJECTS: u64 = 30;

pub(super) struct RandomPlayer {
    pub random: Random,
    /// Each action that has a control, with whether that can give it a value below 0.
    actions: Vec<(Text, bool)>,
    /// The actions that have been seen to pause the game. They are seldom pressed.
    pausing: BTreeSet<Text>,
    /// The action that the last step pressed, if the game was not paused then.
    pressed: Option<Text>,
    /// How often each button has been seen to make a scene. That is slow, and seldom leads anywhere new twice.
    rebuilds: BTreeMap<Text, u32>,
    /// The button that the last steps clicked, and how many objects had been made by then.
    clicked: Option<(Text, u64)>,
}

impl RandomPlayer {
    pub fn new(game: &Game, seed: u64) -> Self {
        let content = game.content();
        let with_sign = |action: &Text| {
            let controls = content.actions().list(action, 0);
            let is_signed = controls
                .iter()
                .any(|it| it.starts_with('-') || axis_named(it).is_some_and(|axis| !axis.ends_with("Trigger")));
            (!controls.is_empty()).then(|| (action.clone(), is_signed))
        };
        let actions = content.actions().names().filter_map(with_sign).collect();
        Self {
            random: Random::new(seed, "explore"),
            actions,
            pausing: BTreeSet::new(),
            pressed: None,
            rebuilds: BTreeMap::new(),
            clicked: None,
        }
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.random.fraction() < probability
    }

    fn index_below(&mut self, count: usize) -> usize {
        self.random.integer(0, count as i64 - 1) as usize
    }

    fn point_within(&mut self, reach: f64) -> Vec2 {
        Vec2::from([(); 2].map(|()| self.random.between(-reach, reach) as f32))
    }

    /// Learns from what its last steps have done.
    pub fn look_back(&mut self, game: &Game) {
        let world = game.world();
        self.pausing.extend(self.pressed.take().filter(|_| world.clock.paused));
        if let Some((button, _)) =
            self.clicked.take().filter(|(_, made)| world.objects.created() > made + SCENE_OBJECTS)
        {
            *self.rebuilds.entry(button).or_default() += 1;
        }
    }

    /// Returns what to do next. `held` is the input of the last tick.
    pub fn next_steps(&mut self, game: &Game, held: &Input) -> Vec<Step> {
        let is_paused = game.world().clock.paused;
        if self.chance(if is_paused { 0.9 } else { 0.6 })
            && let Some(steps) = self.click(game)
        {
            return steps;
        }
        let mut input = Input { text: String::new(), ..held.clone() };
        let values = input.actions.entry(Device::Keyboard).or_default();
        values.retain(|action, _| self.random.fraction() < 0.75 && !self.pausing.contains(action));
        if !self.actions.is_empty() {
            let index = self.index_below(self.actions.len());
            let (action, is_signed) = self.actions[index].clone();
            if !values.contains_key(&action) && (is_paused || !self.pausing.contains(&action) || self.chance(0.05)) {
                let sign = if is_signed && self.chance(0.5) { -1.0 } else { 1.0 };
                values.insert(action.clone(), if is_signed && self.chance(0.15) { 0.5 * sign } else { sign });
                self.pressed = Some(action).filter(|_| !is_paused);
            }
        }
        input.motion = if self.chance(0.25) { self.point_within(MAX_MOTION).round() } else { Vec2::ZERO };
        if self.chance(0.15) {
            input.pointer = self.point_within(1.0);
        }
        let longest = if is_paused || self.chance(0.5) { 6 } else { 45 };
        vec![Step { ticks: self.random.integer(1, longest) as u64, input }]
    }

    /// Clicks one of the HUD's buttons, and types something if that is a text field. Returns None if there is none.
    fn click(&mut self, game: &Game) -> Option<Vec<Step>> {
        let (world, view) = (game.world(), view_size(Input::default().aspect));
        let visible =
            world.hud.reachable().filter_map(|button| Some((button, world.hud.visible_part_of(button, view)?)));
        let buttons = Some(visible.collect::<Vec<_>>()).filter(|buttons| !buttons.is_empty())?;
        let mut draw = || {
            let drawn = buttons[self.index_below(buttons.len())];
            let rebuilds = self.rebuilds.get(&drawn.0.id).copied().unwrap_or(0);
            self.chance(1.0 / f64::from(1 + rebuilds).powi(2)).then_some(drawn)
        };
        let (button, [least, most]) = (0..3).find_map(|_| draw())?;
        self.clicked = Some((button.id.clone(), world.objects.created()));
        // A slider, for one, minds where it is clicked.
        let spot = least.midpoint(most) + self.point_within(0.45) * (most - least);
        let up = Input { pointer: from_units(spot, view), ..Input::default() };
        let down = Input { actions: [(Device::Keyboard, [(CLICK.into(), 1.0)].into())].into(), ..up.clone() };
        let typed =
            button.takes_text.then(|| Input { text: TEXTS[self.index_below(TEXTS.len())].to_owned(), ..up.clone() });
        Some([down, up].into_iter().chain(typed).map(|input| Step { ticks: 2, input }).collect())
    }
}
