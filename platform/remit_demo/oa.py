"""The OA (office automation) system: meeting rooms, leave and notices."""

from remit_demo.calls import Call, Rejected, Row, matching
from remit_demo.site import Site

ANNUAL_LEAVE_DAYS = 15
HOURS = [f"{hour:02}:00" for hour in range(9, 18)]


class Oa(Site):
    key = "oa"
    title = "协同办公系统 OA"
    menu = {"/rooms": "会议室 Meeting rooms", "/leave": "请假 Leave", "/notices": "公告 Notices"}

    def add_routes(self) -> None:
        self.page("/rooms", "oa/rooms", lambda call: {"rooms": self._rooms(), "hours": HOURS})
        self.listing("/leave", self._leave)
        self.listing("/notices", lambda call: self.records["notices"][::-1])
        self.action("/rooms/book", self._book, back="/rooms")
        self.action("/leave", self._request_leave, back="/leave")
        self.action("/notices", self._publish, back="/notices")

    def booked(self, room: str) -> list[str]:
        return sorted(booking["hour"] for booking in self.records["bookings"] if booking["room"] == room)

    def _rooms(self) -> list[Row]:
        return [{**room, "booked": ", ".join(self.booked(room["room"])) or "—"} for room in self.records["rooms"]]

    def _book(self, call: Call) -> Row:
        rooms, hour = matching(self.records["rooms"], call.text("room")), call.text("hour").zfill(5)
        if len(rooms) != 1 or hour not in HOURS:
            raise Rejected("请选择一间会议室和一个整点。Choose one room and a full hour from 09:00 to 17:00.")
        if hour in self.booked(rooms[0]["room"]):
            raise Rejected("该时段已被预订。That hour is already booked.", 409)
        booking = {"room": rooms[0]["room"], "hour": hour, "by": call.user}
        self.records["bookings"].append(booking)
        return booking

    def _leave(self, call: Call) -> Row:
        own = [request for request in self.records["leave"] if request["by"] == call.user]
        return {"days_left": ANNUAL_LEAVE_DAYS - sum(request["days"] for request in own), "requests": own}

    def _request_leave(self, call: Call) -> Row:
        request: Row = {"start": call.day("start"), "days": call.number("days"), "status": "pending", "by": call.user}
        if not 0 < request["days"] <= self._leave(call)["days_left"]:
            raise Rejected("天数须大于零且不超过余额。Ask for more than zero days, and no more than are left.", 409)
        self.records["leave"].append(request)
        return request

    def _publish(self, call: Call) -> Row:
        notice = {"title": call.text("title"), "text": call.text("text"), "by": call.user}
        self.records["notices"].append(notice)
        return notice
