"""`polish serve`."""

from typing import Annotated

from typer import Option

from polish_cli.cli.flags import (
    AmountOption,
    AvoidOption,
    DeviceOption,
    DictionaryOption,
    EngineOption,
    LtpModelOption,
    ModelOption,
    NoConfigOption,
    OptionalParserOption,
    ProtectOption,
    SeedOption,
)
from polish_cli.cli.terminal import say
from polish_cli.errors import missing_extra
from polish_cli.options import Device


def serve(
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen; 0.0.0.0 lets a classroom connect.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    allowed: Annotated[
        list[str] | None,
        Option("--allow-host", metavar="NAME", help="Another name of this machine; repeatable."),
    ] = None,
    open_page: Annotated[bool, Option("--open", help="Open the page in your browser.")] = False,
    amount: AmountOption = None,
    avoid: AvoidOption = None,
    protect: ProtectOption = None,
    no_config: NoConfigOption = False,
    engine: EngineOption = None,
    model: ModelOption = None,
    dictionary: DictionaryOption = None,
    device: DeviceOption = Device.AUTO,
    parser: OptionalParserOption = None,
    ltp_model: LtpModelOption = None,
    seed: SeedOption = 0,
) -> None:
    """Start a web page for polishing and reviewing essays, with a JSON API.

    Example: polish serve --open
    """
    import threading
    import webbrowser

    try:
        from polish_cli.web import server
        from polish_cli.web.app import create_app
    except ModuleNotFoundError as error:
        raise missing_extra("web", "polish serve") from error
    from polish_cli.polisher import Polisher
    from polish_cli.preferences import with_preferences

    choices = with_preferences(
        no_config=no_config,
        amount=amount,
        engine=engine,
        model=model,
        dictionary=dictionary,
        avoid=avoid,
        protect=protect,
        device=device,
        parser=parser,
        ltp_model=ltp_model,
        seed=seed,
    )
    # The port comes first: a large model takes minutes to load.
    with server.listen(host, port) as listener:
        polisher = Polisher(**choices)
        app = create_app(polisher, [host, *server.own_names(listener), *(allowed or ())])
        url = server.url(listener)
        say(f"polish: serving at {url} (Ctrl-C stops it)")
        if not server.is_local(listener):
            say("polish: anyone on your network can use it, with no password or encryption")
        if open_page:
            # A text-mode browser would not return, and would wait for this server for ever.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        server.run(app, listener)
