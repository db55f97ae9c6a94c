//! The `opt` of an older LLVM, which cannot load the recorder.

use crate::support::Folder;

#[test]
fn llvm_19_is_followed_pass_by_pass() {
    let module = "define i32 @f(i32 noundef %x) {\n  %a = alloca i32\n  store i32 %x, ptr %a\n  %v = load i32, ptr %a\n  \
                  %r = mul i32 %v, 2\n  ret i32 %r\n}\n";
    let folder = Folder::with(&[("a.ll", module)]);
    let report = folder.run("check a.ll --passes default<O2> --each-pass --opt opt-19 --format json").exits(0).json();
    let steps = report["results"][0]["steps"].as_array().unwrap();
    assert!(["SROAPass", "InstCombinePass"].iter().all(|pass| steps.iter().any(|step| step["pass"] == *pass)));
}
