//! wasm-bindgen's own library behind the one command line that the build uses, for machines that cannot download
//! the program. The whole program also holds a web server and a client, and has nearly four times as many crates.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let args = Vec::from_iter(std::env::args().skip(1));
    match Vec::from_iter(args.iter().map(String::as_str))[..] {
        ["--version"] => println!("wasm-bindgen {}", env!("CARGO_PKG_VERSION")),
        [input, "--out-dir", folder, ..] => {
            Bindgen::new().input_path(input).web(true)?.typescript(true).out_name("module").generate(folder)?;
        }
        _ => bail!("This wasm-bindgen only serves toolsift's build. Usage: wasm-bindgen <file> --out-dir <folder>"),
    }
    Ok(())
}
