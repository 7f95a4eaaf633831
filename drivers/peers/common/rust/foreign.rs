//! The Rust side of foreign.hpp. An adapter has this as a module, and defines
//! `fn call(function: &str, arguments: &mut Arguments) -> Outcome`. A panic ends the process, and so its point.

#![allow(dead_code)] // no adapter needs all of it

use std::any::Any;
use std::ffi::{CStr, c_char};
use std::slice;

// Cargo goes by dates, which miss a file that was replaced with an older one. It does see this value change.
const _: &str = env!("PEER_SOURCES_HASH");

pub type Object = Box<dyn Any>;
pub type Outcome = Result<Object, Box<dyn std::error::Error>>;

pub fn made(object: impl Any) -> Outcome {
    Ok(Box::new(object))
}

pub fn unknown(function: &str) -> Outcome {
    Err(format!("the adapter has no function {function}").into())
}

/// No object is given twice.
pub struct Arguments<'a>(&'a [*mut Object]);

impl<'a> Arguments<'a> {
    pub fn get<T: Any>(&self, index: usize) -> &'a T {
        unsafe { &**self.0[index] }.downcast_ref().expect("an argument has another type")
    }

    pub fn get_mut<T: Any>(&mut self, index: usize) -> &mut T {
        unsafe { &mut **self.0[index] }.downcast_mut().expect("an argument has another type")
    }

    pub fn bytes(&self, index: usize) -> &'a [u8] {
        self.get::<Vec<u8>>(index)
    }

    pub fn text(&self, index: usize) -> &'a str {
        str::from_utf8(self.bytes(index)).expect("an argument is not text")
    }

    /// Reads each `N` bytes of an argument.
    pub fn each<const N: usize, T>(&self, index: usize, read: impl Fn(&[u8; N]) -> T) -> Vec<T> {
        self.bytes(index).as_chunks().0.iter().map(read).collect()
    }
}

trait Primitive {
    fn run(&mut self);
    fn result(&self) -> Vec<u8>;
}

impl<State, Run: Fn(&mut State), Encode: Fn(&State) -> Vec<u8>> Primitive for (State, Run, Encode) {
    fn run(&mut self) {
        self.1(&mut self.0)
    }

    fn result(&self) -> Vec<u8> {
        self.2(&self.0)
    }
}

/// The primitive that times `run` on its state, and whose result is `encode` of that.
pub fn in_place<State: 'static>(
    state: State,
    run: impl Fn(&mut State) + 'static,
    encode: impl Fn(&State) -> Vec<u8> + 'static,
) -> Outcome {
    made(Box::new((state, run, encode)) as Box<dyn Primitive>)
}

/// The primitive that times `compute`, and whose result is `encode` of what that gave.
pub fn computed<T: 'static>(compute: impl Fn() -> T + 'static, encode: impl Fn(&T) -> Vec<u8> + 'static) -> Outcome {
    in_place(None, move |last| *last = Some(compute()), move |last| encode(last.as_ref().expect("it has not run")))
}

/// What `setup` makes. Each half is taken once.
pub struct MasterKeys(Option<Object>, Option<Object>);

pub fn master_keys(public_key: impl Any, secret_key: impl Any) -> Outcome {
    made(MasterKeys(Some(Box::new(public_key)), Some(Box::new(secret_key))))
}

fn handle_of(object: Object) -> *mut Object {
    Box::into_raw(Box::new(object))
}

/// C++ has a null pointer for an empty list.
unsafe fn list<'a, T>(data: *const T, size: usize) -> &'a [T] {
    if size == 0 { &[] } else { unsafe { slice::from_raw_parts(data, size) } }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_bytes(data: *const u8, size: usize) -> *mut Object {
    handle_of(Box::new(unsafe { list(data, size) }.to_vec()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_call(
    function: *const c_char,
    arguments: *const *mut Object,
    count: usize,
    failed: &mut bool,
) -> *mut Object {
    let mut arguments = Arguments(unsafe { list(arguments, count) });
    let outcome = match &*unsafe { CStr::from_ptr(function) }.to_string_lossy() {
        "result" => made(arguments.get::<Box<dyn Primitive>>(0).result()),
        "public_key" => arguments.get_mut::<MasterKeys>(0).0.take().ok_or_else(|| "it was taken".into()),
        "secret_key" => arguments.get_mut::<MasterKeys>(0).1.take().ok_or_else(|| "it was taken".into()),
        function => crate::call(function, &mut arguments),
    };
    *failed = outcome.is_err();
    handle_of(outcome.unwrap_or_else(|reason| Box::new(reason.to_string().into_bytes())))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_run(primitive: *mut Object) {
    Arguments(&[primitive]).get_mut::<Box<dyn Primitive>>(0).run()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_size(bytes: *mut Object) -> usize {
    Arguments(&[bytes]).bytes(0).len()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_copy(bytes: *mut Object, out: *mut u8) {
    let handles = [bytes];
    let bytes = Arguments(&handles).bytes(0);
    if !bytes.is_empty() {
        unsafe { out.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_free(object: *mut Object) {
    drop(unsafe { Box::from_raw(object) })
}
