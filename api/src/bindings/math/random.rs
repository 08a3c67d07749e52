//! The random numbers of `math`: each pack's stream, and streams of a script's own.

use mlua::Table;
use orrery_sim::Random;

use crate::glue::{
    ApiTable, BindingError, BindingResult, Bindings, Caller, ExtraArguments, LibraryNumber, RandomStream, StreamState,
    fast_bindings, full_bindings, install,
};
use crate::play::Gameplay;
use crate::vm::heap;

/// The largest whole number that a Lua number holds exactly.
const MAX_WHOLE: f64 = (1u64 << 53) as f64;

fast_bindings! {
    pub(super) OF_PACK in "math": |_, caller|

    /// Returns a random number, as in any Lua: a real one from 0 up to 1, a whole one from 1 to `m`, or a whole one
    /// from `m` to `n`. Each pack has a stream of its own, from the run's seed, so a mod that draws numbers does not
    /// change the game's.
    fn random(m: Option<LibraryNumber>, n: Option<LibraryNumber>, spare: ExtraArguments) -> f64 {
        if spare.0 > 0 {
            return Err(BindingError::verbatim("wrong number of arguments"));
        }
        from_pack(caller, |random| as_lua_does(random, m, n))?
    }

    /// Returns a real number from `a` up to `b`, from the same stream.
    fn randomRange(a: f64, b: f64) -> f64 {
        from_pack(caller, |random| random.between(a, b))
    }

    /// Starts the pack's stream again from a seed.
    fn randomseed(seed: LibraryNumber, spare: ExtraArguments) {
        caller.random.set(seeded(seed.0));
    }
}

full_bindings! {
    pub(super) NEW_STREAM in "math": |play: &Gameplay, _|

    /// Makes a separate stream of random numbers, with the methods `:random` and `:randomRange`. The same seed gives
    /// the same numbers.
    fn newRandom(seed: f64) -> RandomStream {
        RandomStream(new_stream(play, seeded(seed))?)
    }
}

/// The methods of a stream.
pub(crate) const STREAM: ApiTable<Gameplay> = ApiTable::new("", "", &[Bindings::Fast(METHODS)]);

fast_bindings! {
    METHODS in "Random": |_, _|

    /// Does as `math.random`, from this stream.
    fn random(stream: StreamState, m: Option<LibraryNumber>, n: Option<LibraryNumber>) -> f64 {
        from_stream(&stream, |random| as_lua_does(random, m, n))?
    }

    /// Does as `math.randomRange`, from this stream.
    fn randomRange(stream: StreamState, a: f64, b: f64) -> f64 {
        from_stream(&stream, |random| random.between(a, b))
    }
}

fn seeded(seed: f64) -> Random {
    Random::new(if seed.is_nan() { f64::NAN } else { seed + 0.0 }.to_bits(), "")
}

fn as_lua_does(random: &mut Random, m: Option<LibraryNumber>, n: Option<LibraryNumber>) -> BindingResult<f64> {
    let (low, high, last_position) = match (m, n) {
        (None, None) => return Ok(random.fraction()),
        (Some(high), None) => (1.0, high.0.trunc(), 1),
        (Some(low), Some(high)) => (low.0.trunc(), high.0.trunc(), 2),
        (None, Some(_)) => return Err(BindingError::of_library(1, Some("number expected, got nil".to_owned()))),
    };
    let refuse = |problem: &str| Err(BindingError::of_library(last_position, Some(problem.to_owned())));
    if low > high || low.is_nan() || high.is_nan() {
        return refuse("interval is empty");
    }
    if low < -MAX_WHOLE || high > MAX_WHOLE {
        return refuse("interval is too large");
    }
    Ok(random.integer(low as i64, high as i64) as f64)
}

fn from_pack<T>(caller: &Caller, draw: impl FnOnce(&mut Random) -> T) -> T {
    let mut random = caller.random.get();
    let drawn = draw(&mut random);
    caller.random.set(random);
    drawn
}

/// Makes a stream. It is a plain table, so that copying `state` copies a stream in it, and the world's hash covers it.
fn new_stream(play: &Gameplay, random: Random) -> mlua::Result<Table> {
    let stream = play.vm.lua.create_table_from([("state", play.vm.lua.create_buffer(random.state.to_le_bytes())?)])?;
    stream.set_metatable(Some(stream_metatable(play)?))?;
    Ok(stream)
}

/// Returns the metatable that gives a stream its methods.
pub(crate) fn stream_metatable(play: &Gameplay) -> mlua::Result<Table> {
    if let Some(metatable) = play.stream_metatable.get() {
        return Ok(metatable.clone());
    }
    let api = play.scripts.api_of(&play.packs.content().main().name)?;
    let methods = install(&play.vm, &play.vm.lua.create_table()?, &[&STREAM], &play.this, &api.caller)?;
    methods.set_readonly(true);
    let metatable = play.vm.falling_back_on(&methods)?;
    heap::name_built_ins(&play.vm.lua, "(Random)", &metatable)?;
    Ok(play.stream_metatable.get_or_init(|| metatable).clone())
}

fn from_stream<T>(StreamState(state): &StreamState, draw: impl FnOnce(&mut Random) -> T) -> T {
    let mut random = Random { state: u64::from_le_bytes(state.get()) };
    let drawn = draw(&mut random);
    state.set(random.state.to_le_bytes());
    drawn
}
