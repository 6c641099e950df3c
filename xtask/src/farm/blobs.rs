//! Files on their way to and from a server's content-addressed storage.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use bazel_remote_apis::build::bazel::remote::execution::v2::batch_update_blobs_request::Request;
use bazel_remote_apis::build::bazel::remote::execution::v2::content_addressable_storage_client::ContentAddressableStorageClient as Storage;
use bazel_remote_apis::build::bazel::remote::execution::v2::{
    BatchReadBlobsRequest, BatchUpdateBlobsRequest, Digest, OutputFile,
};
use bazel_remote_apis::google::bytestream::byte_stream_client::ByteStreamClient;
use bazel_remote_apis::google::bytestream::{ReadRequest, WriteRequest};
use prost::Message;
use sha2::{Digest as _, Sha256};
use tonic::codegen::tokio_stream;

use super::connection::{Connection, Fault};

/// What a blob takes in a message, beside its own bytes.
const ENVELOPE: usize = 128;
const STREAM_CHUNK: usize = 1 << 20;
/// The most that the files of one result may hold.
const MAX_RESULT: usize = 256 << 20;

fn digest(bytes: &[u8]) -> Digest {
    let hash = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    Digest { hash, size_bytes: bytes.len() as i64 }
}

fn size(digest: &Digest) -> usize {
    usize::try_from(digest.size_bytes).unwrap_or(usize::MAX)
}

/// Groups that each fit in a message, and the blobs that are too large for one.
fn batches(digests: Vec<Digest>, limit: usize) -> (Vec<Vec<Digest>>, Vec<Digest>) {
    let (small, large): (Vec<_>, _) =
        digests.into_iter().partition(|it| size(it) + ENVELOPE <= limit);
    let (mut batches, mut room) = (Vec::<Vec<_>>::new(), 0);
    for digest in small {
        let needed = size(&digest) + ENVELOPE;
        if needed > room {
            batches.push(Vec::new());
            room = limit;
        }
        room -= needed;
        batches.last_mut().into_iter().for_each(|batch| batch.push(digest.clone()));
    }
    (batches, large)
}

/// The name under which the byte stream service knows a blob.
fn resource(connection: &Connection, kind: &str, Digest { hash, size_bytes }: &Digest) -> String {
    let name = format!("{}/{kind}/{hash}/{size_bytes}", connection.instance);
    name.trim_start_matches('/').to_owned()
}

/// What is to be uploaded.
#[derive(Default)]
pub struct Blobs(HashMap<Digest, Vec<u8>>);

impl Blobs {
    pub fn add(&mut self, bytes: Vec<u8>) -> Option<Digest> {
        let digest = digest(&bytes);
        // Every server has the empty blob.
        self.0.extend((!bytes.is_empty()).then(|| (digest.clone(), bytes)));
        Some(digest)
    }

    pub fn add_message(&mut self, message: &impl Message) -> Option<Digest> {
        self.add(message.encode_to_vec())
    }

    /// Nearly every blob is new, so to ask first which ones the server has would only cost time.
    pub async fn upload(mut self, connection: &Connection) -> Result<(), Fault> {
        let digests = self.0.keys().cloned().collect();
        let (batches, large) = batches(digests, connection.batch_limit().await?);
        for batch in batches {
            let requests = batch.iter().filter_map(|it| self.0.remove_entry(it));
            let requests =
                requests.map(|(it, data)| Request { digest: Some(it), data, compressor: 0 });
            let request = connection.request(BatchUpdateBlobsRequest {
                instance_name: connection.instance.clone(),
                requests: requests.collect(),
                ..Default::default()
            });
            let answer = Storage::new(connection.channel()).batch_update_blobs(request).await?;
            let statuses = connection.received(answer.into_inner()).responses;
            statuses
                .into_iter()
                .filter_map(|it| it.status)
                .try_for_each(|it| Fault::check(it.code))?;
        }
        for digest in large {
            write_stream(connection, &digest, &self.0[&digest]).await?;
        }
        Ok(())
    }
}

async fn write_stream(connection: &Connection, digest: &Digest, bytes: &[u8]) -> Result<(), Fault> {
    let [a, b] = [0, 1].map(|it| RandomState::new().hash_one(it));
    let (low, middle) = (b >> 16, b & 0xfff);
    let uuid = format!(
        "{:08x}-{:04x}-4{:03x}-8{middle:03x}-{low:012x}",
        a >> 32,
        a >> 16 & 0xffff,
        a & 0xfff
    );
    let name = resource(connection, &format!("uploads/{uuid}/blobs"), digest);
    let chunks = bytes.chunks(STREAM_CHUNK).enumerate().map(|(index, chunk)| WriteRequest {
        resource_name: name.clone(),
        write_offset: (index * STREAM_CHUNK) as i64,
        finish_write: (index + 1) * STREAM_CHUNK >= bytes.len(),
        data: chunk.into(),
    });
    let request = connection.stream(bytes.len(), tokio_stream::iter(Vec::from_iter(chunks)));
    ByteStreamClient::new(connection.channel()).write(request).await?;
    Ok(())
}

/// The contents of each file by its path. Each is checked against its digest.
pub async fn download(
    connection: &Connection,
    files: Vec<OutputFile>,
) -> Result<HashMap<String, Vec<u8>>, Fault> {
    let mut blobs = HashMap::from([(digest(&[]), Vec::new())]);
    let mut wanted = Vec::new();
    for OutputFile { path, digest: stated, contents, .. } in files {
        blobs.insert(digest(&contents), contents);
        wanted.extend(stated.map(|stated| (path, stated)));
    }
    if wanted.iter().map(|(_, it)| size(it)).fold(0, usize::saturating_add) > MAX_RESULT {
        return Err(Fault::new(format!("a result is past the limit of {} MiB", MAX_RESULT >> 20)));
    }
    let mut missing = Vec::from_iter(wanted.iter().map(|(_, it)| it.clone()));
    missing.sort_by(|a, b| a.hash.cmp(&b.hash));
    missing.dedup();
    missing.retain(|it| !blobs.contains_key(it));
    let (batches, large) = batches(missing, connection.batch_limit().await?);
    for digests in batches {
        let instance_name = connection.instance.clone();
        let request = connection.request(BatchReadBlobsRequest {
            instance_name,
            digests,
            ..Default::default()
        });
        let answer = Storage::new(connection.channel()).batch_read_blobs(request).await?;
        for blob in connection.received(answer.into_inner()).responses {
            Fault::check(blob.status.map_or(0, |it| it.code))?;
            blobs.insert(digest(&blob.data), blob.data);
        }
    }
    for stated in large {
        let bytes = read_stream(connection, &stated).await?;
        blobs.insert(digest(&bytes), bytes);
    }
    let found = wanted.into_iter().map(|(path, stated)| Some((path, blobs.get(&stated)?.clone())));
    found.collect::<Option<_>>().ok_or_else(|| Fault::new("it gave a damaged file"))
}

async fn read_stream(connection: &Connection, digest: &Digest) -> Result<Vec<u8>, Fault> {
    let resource_name = resource(connection, "blobs", digest);
    let request = connection.request(ReadRequest { resource_name, ..Default::default() });
    let mut client =
        ByteStreamClient::new(connection.channel()).max_decoding_message_size(MAX_RESULT);
    let (mut chunks, mut bytes) = (client.read(request).await?.into_inner(), Vec::new());
    while bytes.len() < size(digest)
        && let Some(chunk) = chunks.message().await?
    {
        bytes.append(&mut connection.received(chunk).data);
    }
    Ok(bytes)
}
