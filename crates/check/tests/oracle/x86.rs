//! The x86 intrinsics against this processor. Those that it lacks are left out.

use std::arch::is_x86_feature_detected as has;
use std::fmt::Write;

use crate::{Random, assert_runs_alike};

/// Each row is some names, the result and the arguments. `8x16` is a vector, `32` a scalar, `f` marks floats, and
/// `c` a constant.
const SSE2: &str = "
    sse2.psll.w sse2.psrl.w sse2.psra.w sse2.pavg.w sse2.pmulh.w sse2.pmulhu.w: 8x16 8x16 8x16
    sse2.psll.d sse2.psrl.d sse2.psra.d: 4x32 4x32 4x32
    sse2.psll.q sse2.psrl.q: 2x64 2x64 2x64
    sse2.pslli.w sse2.psrli.w sse2.psrai.w: 8x16 8x16 32
    sse2.pslli.d sse2.psrai.d: 4x32 4x32 32
    sse2.psrli.q: 2x64 2x64 32
    sse2.pavg.b: 16x8 16x8 16x8
    sse2.packsswb.128 sse2.packuswb.128: 16x8 8x16 8x16
    sse2.packssdw.128: 8x16 4x32 4x32
    sse2.pmadd.wd: 4x32 8x16 8x16
    sse2.psad.bw: 2x64 16x8 16x8
    sse2.pmovmskb.128: 32 16x8
    sse.movmsk.ps: 32 4x32f";
const AVX2: &str = "
    ssse3.pshuf.b.128 ssse3.psign.b.128: 16x8 16x8 16x8
    ssse3.phadd.w.128 ssse3.phsub.sw.128 ssse3.pmul.hr.sw.128: 8x16 8x16 8x16
    ssse3.pmadd.ub.sw.128: 8x16 16x8 16x8
    sse41.packusdw: 8x16 4x32 4x32
    sse41.pblendvb: 16x8 16x8 16x8 16x8
    sse41.blendvps: 4x32f 4x32f 4x32f 4x32f
    avx.blendv.pd.256: 4x64f 4x64f 4x64f 4x64f
    avx.vpermilvar.ps.256: 8x32f 8x32f 8x32
    avx.vpermilvar.pd.256: 4x64f 4x64f 4x64
    avx2.psll.w avx2.psra.w: 16x16 16x16 8x16
    avx2.psrl.q: 4x64 4x64 2x64
    avx2.psllv.d.256 avx2.psrlv.d.256 avx2.psrav.d.256 avx2.phadd.d avx2.phsub.d avx2.psign.d avx2.permd: 8x32 8x32 8x32
    avx2.psllv.q: 2x64 2x64 2x64
    avx2.phadd.w avx2.phadd.sw avx2.phsub.w avx2.phsub.sw avx2.pmul.hr.sw avx2.psign.w: 16x16 16x16 16x16
    avx2.pshuf.b avx2.pavg.b: 32x8 32x8 32x8
    avx2.packsswb avx2.packuswb: 32x8 16x16 16x16
    avx2.packssdw avx2.packusdw: 16x16 8x32 8x32
    avx2.pmadd.ub.sw: 16x16 32x8 32x8
    avx2.pmadd.wd: 8x32 16x16 16x16
    avx2.permps: 8x32f 8x32f 8x32
    avx2.pmovmskb: 32 32x8";
const BMI2: &str = "
    bmi.pdep.32 bmi.pext.32 bmi.bzhi.32 bmi.bextr.32: 32 32 32
    bmi.pdep.64 bmi.pext.64 bmi.bzhi.64 bmi.bextr.64: 64 64 64";
const PCLMUL: &str = "pclmulqdq: 2x64 2x64 2x64 8c";
const AVX512: &str = "
    avx512.psra.q.512 avx512.psll.q.512: 8x64 8x64 2x64
    avx512.psrai.q.128: 2x64 2x64 32
    avx512.psllv.w.512 avx512.psrav.w.512 avx512.pmulh.w.512 avx512.permvar.hi.512: 32x16 32x16 32x16
    avx512.pshuf.b.512: 64x8 64x8 64x8
    avx512.packuswb.512: 64x8 32x16 32x16
    avx512.pmaddubs.w.512: 32x16 64x8 64x8
    avx512.pmaddw.d.512: 16x32 32x16 32x16
    avx512.psad.bw.512: 8x64 64x8 64x8
    avx512.vpermi2var.d.256: 8x32 8x32 8x32 8x32
    avx512.pternlog.d.128: 4x32 4x32 4x32 4x32 32c";

/// The lanes, their width and the type.
fn shape(word: &str) -> (u32, u32, String) {
    let (count, width) = word.trim_end_matches(['f', 'c']).split_once('x').unwrap_or(("1", word.trim_end_matches('c')));
    let scalar = match (word.ends_with('f'), width) {
        (false, _) => format!("i{width}"),
        (true, "32") => "float".into(),
        (true, _) => "double".into(),
    };
    (
        count.parse().unwrap(),
        width.parse().unwrap(),
        if count == "1" { scalar } else { format!("<{count} x {scalar}>") },
    )
}

/// Lanes at the boundaries of saturation, or a first lane that is a sensible count.
fn bytes(random: &mut Random, count: u32, width: u32, is_count: bool) -> String {
    let lane = |index| {
        let (any, small, top) = (random.bits(width), random.bits(7) % u128::from(width + 3), 1 << (width - 1));
        let value = random.pick(&[0, top, top - 1, 2 * top - 1, small, small << 8 | small, any, any, any]);
        let value = if !is_count {
            value
        } else if index == 0 || index * width >= 64 {
            small
        } else {
            0
        };
        value.to_le_bytes().into_iter().take(width as usize / 8).map(|byte| format!("i8 {byte}"))
    };
    format!("<{} x i8> <{}>", count * width / 8, (0..count).flat_map(lane).collect::<Vec<_>>().join(", "))
}

#[test]
fn intrinsics_agree_with_the_processor() {
    let groups = [
        (SSE2, true),
        (AVX2, has!("avx2")),
        (BMI2, has!("bmi1") && has!("bmi2")),
        (PCLMUL, has!("pclmulqdq")),
        (AVX512, has!("avx512bw") && has!("avx512vl")),
    ];
    let (mut module, mut functions, mut random) = (String::new(), Vec::new(), Random(1));
    let rows = groups.iter().filter(|group| group.1).flat_map(|group| group.0.trim().lines());
    for (names, types) in rows.map(|row| row.trim().split_once(": ").unwrap()) {
        let words: Vec<_> = types.split(' ').collect();
        let (count, width, result) = shape(words[0]);
        for (name, round) in names.split(' ').flat_map(|name| (0..8).map(move |round| (name, round))) {
            writeln!(module, "define {result} @\"{name} {round}\"() {{").unwrap();
            let argument = |(index, word): (usize, &&str)| {
                let (count, width, ty) = shape(word);
                if word.ends_with('c') {
                    return format!("{ty} {}", random.bits(8));
                }
                // Unoptimised code loads these at run time, so the instruction itself runs.
                let value = bytes(&mut random, count, width, index == 1 && round < 3);
                writeln!(module, "%p{index} = alloca {ty}\nstore {value}, ptr %p{index}, align 1").unwrap();
                writeln!(module, "br label %b{index}\nb{index}:\n%a{index} = load {ty}, ptr %p{index}").unwrap();
                format!("{ty} %a{index}")
            };
            let arguments: Vec<_> = words[1..].iter().enumerate().map(argument).collect();
            writeln!(module, "%r = call {result} @llvm.x86.{name}({})\nret {result} %r\n}}", arguments.join(", "))
                .unwrap();
            functions.push((format!("{name} {round}"), result.clone(), (count * width / 8) as usize));
        }
    }
    assert_runs_alike(&module, &functions);
}
