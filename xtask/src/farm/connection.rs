//! The way to a server of the Remote Execution API, and what can go wrong on it.
//!
//! No message from here quotes the server, which could repeat a credential.

use std::error::Error;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{io, iter};

use bazel_remote_apis::build::bazel::remote::execution::v2::capabilities_client::CapabilitiesClient;
use bazel_remote_apis::build::bazel::remote::execution::v2::digest_function::Value::Sha256;
use bazel_remote_apis::build::bazel::remote::execution::v2::{
    GetCapabilitiesRequest, RequestMetadata, ToolDetails,
};
use prost::Message;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::OnceCell;
use tonic::metadata::{BinaryMetadataValue, MetadataMap};
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Request, Status};
use url::Url;

use super::settings::Login;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Leaves room for the rest of a message within gRPC's usual limit of 4 MiB.
const MAX_BATCH: usize = 3 << 20;
const METADATA: &str = "build.bazel.remote.execution.v2.requestmetadata-bin";

static RUNTIME: LazyLock<io::Result<Runtime>> =
    LazyLock::new(|| Builder::new_multi_thread().worker_threads(2).enable_all().build());

pub struct Connection {
    /// For messages.
    pub name: String,
    pub instance: String,
    pub runtime: &'static Runtime,
    headers: MetadataMap,
    channels: Vec<Channel>,
    turn: AtomicUsize,
    batch_limit: OnceCell<usize>,
    /// The bytes of the messages that were sent, and of those that were received.
    traffic: [AtomicUsize; 2],
}

#[derive(Clone, Debug)]
pub struct Fault {
    /// A clause, in which "it" is the server.
    pub reason: String,
    pub code: Code,
}

impl Fault {
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), code: Code::Unknown }
    }

    /// For a status within an answer.
    pub fn check(code: i32) -> Result<(), Self> {
        if code == 0 { Ok(()) } else { Err(Status::new(code.into(), "").into()) }
    }
}

impl From<Status> for Fault {
    fn from(status: Status) -> Self {
        let code = status.code();
        let mut causes = iter::successors(status.source(), |it| (*it).source());
        let reason = match (causes.find_map(<dyn Error>::downcast_ref::<io::Error>), code) {
            (Some(error), _) => format!("the connection failed: {error}"),
            _ if status.source().is_some() => "the connection failed".into(),
            (_, Code::Unauthenticated | Code::PermissionDenied) => {
                format!("it refused the login ({code:?})")
            }
            (_, Code::ResourceExhausted) => format!("its queue or its storage is full ({code:?})"),
            _ => format!("it answered with the status {code:?}"),
        };
        Self { reason, code }
    }
}

impl Connection {
    /// `variable` is the one that gave the address.
    pub fn new(variable: &str, address: &str, login: Login, count: usize) -> Result<Self, String> {
        let wrong = || format!("{variable} must be grpc://HOST:PORT or grpcs://HOST:PORT");
        let is_plain = |url: &Url| {
            let rest = (url.username(), url.password(), url.query());
            rest == ("", None, None) && matches!(url.path(), "" | "/")
        };
        let url = Url::parse(address).ok().filter(is_plain).ok_or_else(wrong)?;
        let place = &url[url::Position::BeforeHost..url::Position::AfterPort];
        let endpoint =
            |scheme| Endpoint::from_shared(format!("{scheme}://{place}")).map_err(|_| wrong());
        let endpoint = match url.scheme() {
            "grpc" => endpoint("http")?,
            "grpcs" => endpoint("https")?.tls_config(login.tls()).map_err(|_| {
                "cannot set up TLS: check SHADER_REMOTE_CA, or the system's certificates, and \
                 SHADER_REMOTE_CLIENT_CERT with its key"
            })?,
            _ => return Err(wrong()),
        };
        let endpoint = endpoint.connect_timeout(CONNECT_TIMEOUT);
        let runtime =
            RUNTIME.as_ref().map_err(|error| format!("cannot start a thread: {error}"))?;
        let _within = runtime.enter();

        let (tool_name, tool_version) = ("shader-build".into(), env!("CARGO_PKG_VERSION").into());
        let tool_details = Some(ToolDetails { tool_name, tool_version });
        let about_us = RequestMetadata { tool_details, ..Default::default() }.encode_to_vec();
        let Login { instance, mut headers, .. } = login;
        headers.insert_bin(METADATA, BinaryMetadataValue::from_bytes(&about_us));
        Ok(Self {
            name: format!("{}://{place}", url.scheme()),
            instance,
            runtime,
            headers,
            channels: (0..count).map(|_| endpoint.connect_lazy()).collect(),
            turn: AtomicUsize::new(0),
            batch_limit: OnceCell::new(),
            traffic: Default::default(),
        })
    }

    pub fn channel(&self) -> Channel {
        self.channels[self.turn.fetch_add(1, Ordering::Relaxed) % self.channels.len()].clone()
    }

    /// With the login.
    pub fn request<T: Message>(&self, message: T) -> Request<T> {
        self.stream(message.encoded_len(), message)
    }

    /// As [`request`](Self::request), for messages of `size` bytes in all.
    pub fn stream<T>(&self, size: usize, messages: T) -> Request<T> {
        self.traffic[0].fetch_add(size, Ordering::Relaxed);
        Request::from_parts(self.headers.clone(), Default::default(), messages)
    }

    pub fn received<T: Message>(&self, message: T) -> T {
        self.traffic[1].fetch_add(message.encoded_len(), Ordering::Relaxed);
        message
    }

    pub fn take_traffic(&self) -> [usize; 2] {
        self.traffic.each_ref().map(|bytes| bytes.swap(0, Ordering::Relaxed))
    }

    /// How many bytes of blobs one message may hold. The server is asked once.
    pub async fn batch_limit(&self) -> Result<usize, Fault> {
        let ask = || async {
            let request =
                self.request(GetCapabilitiesRequest { instance_name: self.instance.clone() });
            let answer = CapabilitiesClient::new(self.channel()).get_capabilities(request).await?;
            let cache = answer.into_inner().cache_capabilities.unwrap_or_default();
            if !cache.digest_functions.is_empty()
                && !cache.digest_functions.contains(&Sha256.into())
            {
                return Err(Fault::new("it does not take SHA-256 digests"));
            }
            let stated =
                usize::try_from(cache.max_batch_total_size_bytes).ok().filter(|it| *it > 0);
            Ok(stated.map_or(MAX_BATCH, |stated| stated.min(MAX_BATCH)))
        };
        self.batch_limit.get_or_try_init(ask).await.copied()
    }
}
