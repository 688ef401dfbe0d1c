"""What agent.ts does, on the official Python client: `python agent.py python BINARY REQUEST`."""

import asyncio
import json
import re
import sys

from mcp import Client, MCPError, StdioServerParameters
from mcp.types import Implementation

name, binary, request = sys.argv[1:]


def connect(max_wait):
    server = StdioServerParameters(command=binary, args=["mcp", "--max-wait", max_wait])
    return Client(server, client_info=Implementation(name=name, version="1"))


async def main():
    async with connect("600") as client:
        print(client.protocol_version, *(tool.name for tool in (await client.list_tools()).tools))
        try:
            print(await client.call_tool("ask_human", json.loads(request), 0.5))
        except MCPError as error:
            print(error)

    async with connect("0.2") as client:
        tool, arguments = "ask_human", request
        while True:
            text = (await client.call_tool(tool, json.loads(arguments), 60)).content[0].text
            print(text)
            if not (told := re.search(r"call (\w+) with (\{.*?\})", text)):
                return
            tool, arguments = told.groups()


sys.stdout.reconfigure(line_buffering=True)
asyncio.run(main())
