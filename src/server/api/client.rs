//! Who a request is from, for the purpose of taking turns in the queue.

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;
use std::convert::Infallible;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

/// One subscriber to IPv6 has a whole network of this many bits.
const IPV6_NETWORK: u128 = u128::MAX << 64;

/// The address of the peer or, where that is a proxy on a private network, the address that the proxy saw.
pub(super) struct Client(pub String);

impl<S: Sync> FromRequestParts<S> for Client {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let ConnectInfo(peer) =
            parts.extensions.get::<ConnectInfo<SocketAddr>>().expect("the listener notes each peer");
        let forwarded = parts.headers.get_all("X-Forwarded-For").iter().next_back().and_then(|it| it.to_str().ok());
        Ok(Client(origin(peer.ip(), forwarded).to_string()))
    }
}

fn origin(peer: IpAddr, forwarded: Option<&str>) -> IpAddr {
    let is_private = match peer.to_canonical() {
        IpAddr::V4(peer) => peer.is_loopback() || peer.is_private(),
        IpAddr::V6(peer) => peer.is_loopback() || peer.is_unique_local(),
    };
    // The proxy adds the last address itself. A client can make up the others.
    let seen_by_proxy = forwarded.and_then(|list| list.rsplit(',').next()?.trim().parse().ok());
    match seen_by_proxy.filter(|_| is_private).unwrap_or(peer).to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & IPV6_NETWORK).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_private_proxy_can_name_the_client() {
        for (peer, forwarded, expected) in [
            ("192.0.2.1", Some("198.51.100.7"), "192.0.2.1"),
            ("10.0.0.1", Some("203.0.113.9, 198.51.100.7"), "198.51.100.7"),
            ("::ffff:127.0.0.1", Some("nonsense"), "127.0.0.1"),
            ("2001:db8:1:2:3:4:5:6", None, "2001:db8:1:2::"),
        ] {
            assert_eq!(origin(peer.parse().unwrap(), forwarded).to_string(), expected);
        }
    }
}
