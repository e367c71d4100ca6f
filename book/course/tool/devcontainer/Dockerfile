FROM rust:1.95-trixie
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        chromium chromium-driver nodejs npm openjdk-25-jdk-headless shellcheck \
    && rm -rf /var/lib/apt/lists/*
RUN rustup target add wasm32-unknown-unknown \
    && rustup component add clippy rust-src rustfmt
RUN cargo install --debug wasm-bindgen-cli --version 0.2.130 --no-default-features \
    && cargo install --debug mdbook --version 0.5.2 --locked
