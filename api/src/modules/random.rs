//! The random numbers of `math`: each pack's stream, and streams of a script's own.

use mlua::{Buffer, Table};
use orrery_sim::Random;

use crate::Game;
use crate::binding::{Caller, Fault, LibraryNumber, Outcome, Spare, Stream, branches, leaves};

/// The largest whole number that a Lua number holds exactly.
const MAX_WHOLE: f64 = (1u64 << 53) as f64;

leaves! {
    pub(super) OF_PACK in "math": |_, caller|

    /// As Lua's: from 0 up to 1, a whole number from 1 to `m`, or one from `m` to `n`. Each pack has a stream of
    /// its own, from the run's seed, so a mod that draws numbers does not change the game's.
    fn random(m: Option<LibraryNumber>, n: Option<LibraryNumber>, spare: Spare) -> f64 {
        if spare.0 > 0 {
            return Err(Fault::verbatim("wrong number of arguments"));
        }
        from_pack(caller, |random| as_lua_does(random, m, n))?
    }

    /// A real number from `a` up to `b`, from the same stream.
    fn randomRange(a: f64, b: f64) -> f64 {
        from_pack(caller, |random| random.between(a, b))
    }

    /// Starts the pack's stream again from a seed.
    fn randomseed(seed: LibraryNumber, spare: Spare) {
        caller.random.set(seeded(seed.0));
    }
}

branches! {
    pub(super) NEW_STREAM in "math": |game, _|

    /// A stream of its own, with the methods `:random` and `:randomRange`. The same seed gives the same numbers.
    fn newRandom(seed: f64) -> Stream {
        Stream(new_stream(game, seeded(seed))?)
    }
}

branches! {
    pub(crate) METHODS in "Random": |_, _|

    /// As `math.random`.
    fn random(stream: Stream, m: Option<LibraryNumber>, n: Option<LibraryNumber>) -> f64 {
        from_stream(&stream.0, |random| as_lua_does(random, m, n))??
    }

    /// As `math.randomRange`.
    fn randomRange(stream: Stream, a: f64, b: f64) -> f64 {
        from_stream(&stream.0, |random| random.between(a, b))?
    }
}

fn seeded(seed: f64) -> Random {
    Random::new(if seed.is_nan() { f64::NAN } else { seed + 0.0 }.to_bits(), "")
}

fn as_lua_does(random: &mut Random, m: Option<LibraryNumber>, n: Option<LibraryNumber>) -> Outcome<f64> {
    let (low, high, last_position) = match (m, n) {
        (None, None) => return Ok(random.fraction()),
        (Some(high), None) => (1.0, high.0.trunc(), 1),
        (Some(low), Some(high)) => (low.0.trunc(), high.0.trunc(), 2),
        (None, Some(_)) => return Err(Fault::of_library(1, Some("number expected, got nil".to_owned()))),
    };
    let refuse = |problem: &str| Err(Fault::of_library(last_position, Some(problem.to_owned())));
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

/// A plain table, so that copying `state` copies a stream in it, and the world's hash covers it.
fn new_stream(game: &Game, random: Random) -> mlua::Result<Table> {
    let stream = game.vm.lua.create_table_from([("state", game.vm.lua.create_buffer(random.state.to_le_bytes())?)])?;
    stream.set_metatable(Some(game.stream_metatable()?))?;
    Ok(stream)
}

fn from_stream<T>(stream: &Table, draw: impl FnOnce(&mut Random) -> T) -> Outcome<T> {
    let state = stream.raw_get::<Buffer>("state").ok().filter(|state| state.len() == size_of::<u64>());
    let state = state.ok_or_else(|| Fault::new("the table is not a stream", "make one with math.newRandom"))?;
    let mut random = Random { state: u64::from_le_bytes(state.read_bytes(0)) };
    let drawn = draw(&mut random);
    state.write_bytes(0, &random.state.to_le_bytes());
    Ok(drawn)
}
