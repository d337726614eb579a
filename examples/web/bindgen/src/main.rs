//! `wasm-bindgen --target web`, which builds in a fraction of the time of the whole tool. The
//! shared lock file keeps it at the version that the page was compiled with.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [wasm, directory] = arguments.as_slice() else {
        return Err("usage: bindgen FILE.wasm DIR".into());
    };
    Bindgen::new()
        .input_path(wasm)
        .out_name("dice")
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .generate(directory)?;
    Ok(())
}
