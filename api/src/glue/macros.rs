//! The macros that declare functions of the API.

macro_rules! or_unit {
    () => {
        ()
    };
    ($results:ty) => {
        $results
    };
}

macro_rules! or_none {
    () => {
        None
    };
    ($value:expr) => {
        Some($value)
    };
}

/// Declares a variable for each parameter.
macro_rules! read_all {
    ($slots:expr, $world:expr, $($parameter:ident: $type:ty),*) => {
        let args = &mut $crate::glue::Args::new($slots);
        $(let Ok($parameter) = <$type as $crate::glue::Arg>::read(args, $world, stringify!($parameter)) else {
            return Err(args.fault());
        };)*
        args.finish()?;
    };
}

macro_rules! declaration {
    ($table:literal, $name:ident, [$($doc:literal)*], [$($parameter:ident: $type:ty),*], $results:ty, $takes_lists:expr) => {
        $crate::glue::Declaration {
            takes_lists: $takes_lists,
            table: $table,
            name: $crate::glue::lua_name(stringify!($name)),
            doc: &[$($doc),*],
            parameters: &[$((stringify!($parameter), <$type as $crate::glue::Arg>::TYPE)),*],
            results: <$results as $crate::glue::Returns>::LUAU,
        }
    };
}

/// Declares functions that are given `&mut World` and the [`super::Caller`], under the names in the first line.
///
/// One that is marked `#[lists(KERNEL)]` also takes a list of objects for its first parameter: see [`super::lists`].
/// With `shortcuts` before their name, they are for [`super::Bindings::Shortcuts`].
macro_rules! fast_bindings {
    (shortcuts $($rest:tt)*) => {
        $crate::glue::fast_bindings! { @of_shortcut $($rest)* }
    };
    (
        @$entry_points:ident $visibility:vis $list:ident in $table:literal: |$world:pat_param, $caller:pat_param|
        $(
            $(#[doc = $doc:literal])* $(#[lists($kernel:path)])?
            fn $name:ident($($parameter:ident: $type:ty),* $(,)?) $(-> $results:ty)? $body:block
        )*
    ) => {
        $visibility const $list: &[$crate::glue::FastBinding] = &[$({
            type Results = $crate::glue::or_unit!($($results)?);
            struct Function;
            impl $crate::glue::FastFunction for Function {
                type Results = Results;
                const KERNEL: Option<$crate::glue::Kernel> = $crate::glue::or_none!($($kernel)?);

                #[inline(always)]
                #[allow(unused_variables, reason = "not every function has arguments, or needs all that it is given")]
                #[allow(non_snake_case, reason = "parameters bear their names in Lua")]
                fn call(
                    world: &mut orrery_sim::World,
                    caller: &$crate::glue::Caller,
                    stack: &$crate::vm::layout::Stack,
                    out: &mut Option<Results>,
                ) -> $crate::glue::BindingResult<()> {
                    $crate::glue::read_all!(stack, world, $($parameter: $type),*);
                    if !matches!($table, "math" | "Random") {
                        caller.has_effects.set(true);
                    }
                    let ($world, $caller) = (world, caller);
                    let results: Results = $body;
                    *out = Some(results);
                    Ok(())
                }
            }
            $crate::glue::FastBinding {
                declaration: $crate::glue::declaration!(
                    $table, $name, [$($doc)*], [$($parameter: $type),*], Results,
                    <Function as $crate::glue::FastFunction>::KERNEL.is_some()
                ),
                entry_points: $crate::glue::EntryPoints::$entry_points::<Function>(),
            }
        }),*];
    };
    ($($rest:tt)*) => {
        $crate::glue::fast_bindings! { @of $($rest)* }
    };
}

/// Declares functions that are given a [`super::Context`] and the [`super::Caller`], with nothing borrowed.
macro_rules! full_bindings {
    (
        $visibility:vis $list:ident in $table:literal: |$context:tt: &$context_type:ty, $caller:pat_param|
        $($(#[doc = $doc:literal])* fn $name:ident($($parameter:ident: $type:ty),* $(,)?) $(-> $results:ty)? $body:block)*
    ) => {
        $visibility const $list: &[$crate::glue::FullBinding<$context_type>] = &[$({
            type Results = $crate::glue::or_unit!($($results)?);
            #[allow(unused_variables, reason = "not every function has arguments, or needs all that it is given")]
            #[allow(non_snake_case, reason = "parameters bear their names in Lua")]
            fn call(
                context: &$context_type,
                $caller: &$crate::glue::Caller,
                slots: &$crate::vm::ValueSlots,
            ) -> $crate::glue::BindingResult<Option<mlua::MultiValue>> {
                $crate::glue::read_all!(slots, &$crate::glue::Context::world(context).borrow(), $($parameter: $type),*);
                let $context = context;
                let results: Results = $body;
                Ok($crate::glue::Returns::into_values(results, &$crate::glue::Context::vm(context).lua)?)
            }
            $crate::glue::FullBinding {
                declaration: $crate::glue::declaration!($table, $name, [$($doc)*], [$($parameter: $type),*], Results, false),
                function: call,
            }
        }),*];
    };
}

pub(crate) use {declaration, fast_bindings, full_bindings, or_none, or_unit, read_all};
