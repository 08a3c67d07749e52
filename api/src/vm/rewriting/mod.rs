//! Changes to a script's text that make its native code quicker. Scripts cannot tell: lines, errors and results stay
//! as they are.

mod hints;
mod packing;
mod tokens;

pub(super) use self::packing::twin_name;
use self::tokens::Tokens;
use crate::binding::Binding;

/// Those that the API's definitions declare.
const API_TYPES: [&str; 7] = ["Behaviour", "Declarer", "Matchers", "Object", "Picture", "Random", "Space"];

pub(super) struct Rewritten {
    /// It may fail to compile where the original does not.
    pub text: String,
    /// Those whose twins it needs among its globals, under [`twin_name`].
    pub packed: Vec<&'static Binding>,
    /// Where native code knows a value for a vector, it does `//` in 32 bits, and the interpreter does it in 64.
    /// So such a file is left to the interpreter.
    pub may_floor_a_vector: bool,
}

pub(super) fn rewrite(text: &str) -> Rewritten {
    // Luau takes a type that it does not know for a userdata's. Native code would check each argument of such a type,
    // find it to be something else, and leave the whole call to the interpreter.
    let aliases = API_TYPES.map(|name| format!("type {name} = any; ")).concat();
    // All the rest is about vectors, and only that word can tell Luau of one.
    let has_vectors = text.contains("vector");
    let Some(mut tokens) = has_vectors.then(|| Tokens::of(text)).flatten() else {
        let may_floor_a_vector = has_vectors && text.contains("//");
        return Rewritten { text: aliases + text, packed: Vec::new(), may_floor_a_vector };
    };
    let packed = packing::pack(&mut tokens);
    hints::mark_numbers(&mut tokens);
    let may_floor_a_vector = tokens.words.contains(&"vector") && tokens.words.iter().any(|word| word.starts_with("//"));
    Rewritten { text: aliases + &tokens.text(), packed, may_floor_a_vector }
}
