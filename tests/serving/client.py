"""A visitor without a browser: it speaks Streamlit's own protocol, so that thirty of them fit on two cores."""

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

PATIENCE_SECONDS = 300


class Client:
    def __init__(self, url):
        self.url, self.http = url, requests.Session()
        self.http.trust_env = False
        # The server may close an idle connection just as it is reused. A browser would try again; requests does not.
        self.http.headers["Connection"] = "close"
        self.http.get(f"{url}/_stcore/health", timeout=PATIENCE_SECONDS)
        self.socket = connect(
            f"{url.replace('http', 'ws')}/_stcore/stream",
            subprotocols=["streamlit"],
            proxy=None,
            max_size=None,
            max_queue=None,
            ping_interval=None,
            open_timeout=PATIENCE_SECONDS,
        ).__enter__()
        self.page, self.file, self.elements, self.received = "", None, [], b""
        self.lagging = None
        """A widget's state that is sent with every run, as a browser does until it has drawn that widget anew."""
        self.visit("")

    def start(self, page, changed=None):
        """Ask for a page without waiting for it."""
        self.page, message = page, BackMsg()
        message.rerun_script.page_name = page
        message.rerun_script.widget_states.widgets.extend(
            state for state in (self.file, changed, self.lagging) if state
        )
        self.socket.send(message.SerializeToString())

    def messages(self):
        while True:
            raw = self.socket.recv(PATIENCE_SECONDS)
            self.received += raw
            yield ForwardMsg.FromString(raw)

    def visit(self, page, changed=None):
        """Run a page to its end, check that it shows no traceback, and return every byte that it sent."""
        self.elements, self.tabs, self.received = [], [], b""
        self.start(page, changed)
        for message in self.messages():
            if message.new_session.initialize.session_id:
                self.welcome = message.new_session
            if message.delta.HasField("new_element"):
                self.elements.append(message.delta.new_element)
            if message.delta.add_block.HasField("tab_container"):
                self.tabs.append(message.delta.add_block.tab_container.id)
            if message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                break
        assert [(error.message, *error.stack_trace) for error in self.find("exception")] == []
        assert [alert.body for alert in self.find("alert") if alert.format == alert.ERROR] == []
        return self.received

    def is_still_running(self):
        """Whether nothing that has arrived so far ends the run."""
        try:
            while not ForwardMsg.FromString(self.socket.recv(0)).HasField("script_finished"):
                pass
        except TimeoutError:
            return True
        return False

    def find(self, kind):
        return [getattr(element, kind) for element in self.elements if element.HasField(kind)]

    def upload(self, content):
        session = self.welcome.initialize.session_id
        message = BackMsg(file_urls_request={"request_id": "1", "file_names": ["table.csv"], "session_id": session})
        self.socket.send(message.SerializeToString())
        urls = next(m.file_urls_response.file_urls[0] for m in self.messages() if m.HasField("file_urls_response"))
        token = {"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"]}
        self.http.put(
            self.url + urls.upload_url, files={"file": ("table.csv", content)}, headers=token
        ).raise_for_status()
        self.file = WidgetState(id=self.find("file_uploader")[0].id)
        self.file.file_uploader_state_value.uploaded_file_info.add(
            file_id=urls.file_id, name="table.csv", file_urls=urls
        )
        return self.visit(self.page)

    def slide(self, label, value):
        slider = next(slider for slider in self.find("slider") if slider.label == label)
        state = WidgetState(id=slider.id)
        if slider.options:
            state.string_array_value.data.append(str(value))
        else:
            state.double_array_value.data.append(value)
        return self.visit(self.page, state)

    def leave(self):
        self.socket.close()
        self.http.close()
