//! Writing the user's files.

use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::io::{self, BufWriter, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use atomic_write_file::AtomicWriteFile;
use nix::errno::Errno;

/// Linux follows as many in one path.
const MOST_LINKS: usize = 40;

enum Destination {
    /// Standard output or error, whose position the shell shares.
    Standard(File),
    /// A pipe, a device, or a descriptor such as `/dev/fd/3`. It cannot be replaced, so it is appended to.
    Stream,
    /// A plain file, at the end of any links. It need not exist.
    File(PathBuf),
}

/// What two spellings of one file have in common.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Inode(u64, u64),
    Absent(PathBuf),
}

impl From<Metadata> for Identity {
    fn from(file: Metadata) -> Self {
        Self::Inode(file.dev(), file.ino())
    }
}

fn destination(path: &Path) -> io::Result<Destination> {
    if let Ok(existing) = path.metadata() {
        let (is_file, existing) = (existing.is_file(), Identity::from(existing));
        for stream in [io::stdout().as_fd(), io::stderr().as_fd()] {
            let stream = File::from(stream.try_clone_to_owned()?);
            if existing == stream.metadata()?.into() {
                return Ok(Destination::Standard(stream));
            }
        }
        if !is_file {
            return Ok(Destination::Stream);
        }
    }
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(Errno::EISDIR)?;
        let folder = folder.canonicalize()?;
        match path.read_link() {
            Ok(_) if folder.starts_with("/proc") => return Ok(Destination::Stream),
            Ok(next) => path = folder.join(next),
            Err(_) => return Ok(Destination::File(folder.join(name))),
        }
    }
    Err(Errno::ELOOP.into())
}

/// Replaces a file in one step, so that a kill or a full disk leaves the old one whole and nothing beside it.
pub fn write(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        contents(&mut out).and_then(|()| out.flush())
    };
    let written = destination(path).and_then(|destination| match destination {
        Destination::Standard(stream) => match fill(&stream) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            other => other,
        },
        Destination::Stream => fill(&File::options().append(true).open(path)?),
        Destination::File(path) => {
            let file = AtomicWriteFile::open(path)?;
            fill(file.as_file())?;
            file.commit()
        }
    });
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Refuses outputs that would overwrite an input or each other. The input `-` is standard input.
pub fn keep_apart<'a>(
    outputs: impl IntoIterator<Item = &'a Path>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    let identity = |path: &Path| match (path.metadata(), destination(path)) {
        (Ok(file), _) => file.is_file().then(|| file.into()),
        (Err(_), Ok(Destination::File(path))) => Some(Identity::Absent(path)),
        (Err(_), _) => None,
    };
    let mut written = HashMap::new();
    for output in outputs {
        let destination = destination(output).with_context(|| format!("cannot write {}", output.display()))?;
        let earlier = identity(output).and_then(|identity| written.insert(identity, output));
        if let (Some(earlier), Destination::File(_)) = (earlier, destination) {
            bail!("cannot write {}: it would overwrite the other output {}", output.display(), earlier.display());
        }
    }
    if written.is_empty() {
        return Ok(());
    }
    for input in inputs {
        let input = if input.as_ref() == Path::new("-") { Path::new("/dev/stdin") } else { input.as_ref() };
        if let Some(output) = identity(input).and_then(|identity| written.get(&identity)) {
            bail!("cannot write {}: it would overwrite the input {}", output.display(), input.display());
        }
    }
    Ok(())
}
